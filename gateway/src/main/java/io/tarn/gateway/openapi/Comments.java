package io.tarn.gateway.openapi;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.SourceCodeInfo;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Message;
import io.tarn.contracts.Contracts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The comments in the .proto files, which generated classes leave out. */
final class Comments {
    private final Map<String, String> byFullName = new HashMap<>();

    Comments() {
        try (InputStream in = requireNonNull(Contracts.class.getResourceAsStream(Contracts.DESCRIPTOR_SET_RESOURCE))) {
            for (FileDescriptorProto file : FileDescriptorSet.parseFrom(in).getFileList()) {
                for (SourceCodeInfo.Location location : file.getSourceCodeInfo().getLocationList()) {
                    if (location.hasLeadingComments() && location.getPathCount() % 2 == 0) {
                        byFullName.put(
                                fullName(file, location.getPathList()),
                                location.getLeadingComments().strip().replaceAll("\\s+", " "));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if it has none. */
    String on(GenericDescriptor element) {
        return byFullName.getOrDefault(element.getFullName(), "");
    }

    /** A path is pairs of a field's number and an index into that field, from the file inwards. */
    private static String fullName(FileDescriptorProto file, List<Integer> path) {
        StringBuilder name = new StringBuilder(file.getPackage());
        Message element = file;
        for (int i = 0; i < path.size(); i += 2) {
            element = (Message) element.getRepeatedField(
                    element.getDescriptorForType().findFieldByNumber(path.get(i)), path.get(i + 1));
            name.append('.')
                    .append(element.getField(element.getDescriptorForType().findFieldByName("name")));
        }
        return name.toString();
    }
}
