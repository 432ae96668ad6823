package io.tarn.cli.api;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Paging, which is the same in every list of the API: its items are the first field of the reply. */
final class Pages {
    private static final int LARGEST_PAGE = 1000;

    private Pages() {}

    @SuppressWarnings("unchecked") // A message's builder builds that message's type.
    static <Q extends Message, R extends Message> R gather(Q request, int limit, Function<Q, R> fetch) {
        R page = fetch.apply(page(request, limit, ""));
        FieldDescriptor items = page.getDescriptorForType().findFieldByNumber(1);
        FieldDescriptor nextToken = field(page, "next_page_token");
        Message.Builder all = page.toBuilder();
        while (!page.getField(nextToken).equals("") && all.getRepeatedFieldCount(items) < limit) {
            page = fetch.apply(page(request, limit - all.getRepeatedFieldCount(items), page.getField(nextToken)));
            all.clearField(nextToken).mergeFrom(page);
        }
        return (R) all.build();
    }

    @SuppressWarnings("unchecked") // As above.
    static <Q, R extends Message> R join(List<Q> requests, R none, int limit, BiFunction<Q, Integer, R> fetch) {
        FieldDescriptor items = none.getDescriptorForType().findFieldByNumber(1);
        Message.Builder all = none.toBuilder();
        for (Q request : requests) {
            if (all.getRepeatedFieldCount(items) < limit) {
                all.mergeFrom(fetch.apply(request, limit - all.getRepeatedFieldCount(items)));
            }
        }
        return (R) all.clearField(field(none, "next_page_token")).build();
    }

    @SuppressWarnings("unchecked") // As above.
    private static <Q extends Message> Q page(Q request, int wanted, Object token) {
        return (Q) request.toBuilder()
                .setField(field(request, "page_size"), Math.min(wanted, LARGEST_PAGE))
                .setField(field(request, "page_token"), token)
                .build();
    }

    private static FieldDescriptor field(Message message, String name) {
        return message.getDescriptorForType().findFieldByName(name);
    }
}
