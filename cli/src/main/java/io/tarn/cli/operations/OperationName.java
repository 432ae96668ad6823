package io.tarn.cli.operations;

import io.tarn.api.v1.CancelOperationRequest;
import io.tarn.api.v1.GetOperationRequest;

/** All that it takes to address an operation. */
record OperationName(String project, String pool, String id) {
    GetOperationRequest toGet() {
        return GetOperationRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setOperation(id)
                .build();
    }

    CancelOperationRequest toCancel() {
        return CancelOperationRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setOperation(id)
                .build();
    }

    /** A command line about it, in quotes, that works whichever project is chosen. */
    String command(String verb) {
        return "'tarn operation " + verb + " " + id + " --pool " + pool + " --project " + project + "'";
    }
}
