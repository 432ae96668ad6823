# Made from the contracts. docs/reference/integrations.md says how to make it again.
asyncapi: "3.0.0"
info:
  title: "Tarn's topics"
  version: "v1"
  description: "Tarn's Kafka topics. Each record is a CloudEvent 1.0 in the Kafka binding's binary mode. Its value is proto3 JSON: a field with its default value is left out, and a 64-bit number is a string. Delivery is at least once, in order within a key. Only tarn.billing.v1 is for other systems."
defaultContentType: "application/json"
servers:
  feed:
    host: "{bootstrapServer}"
    protocol: "kafka"
    variables:
      bootstrapServer:
        description: "From the credential."
    security:
    - type: "scramSha512"
      description: "From `tarn billing credentials`."
channels:
  tarn.billing.v1:
    address: "{prefix}tarn.billing.v1"
    description: "Every order, charge, refund and change of term, keyed by project. Drop an event whose `sequence` is not above the project's last. If it is more than one above, fetch the rest from `GET /v1/projects/{project}/billingEvents?afterSequence=N`."
    servers:
    - $ref: "#/servers/feed"
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.v1.BillingEvent:
        $ref: "#/components/messages/tarn.v1.BillingEvent"
  tarn.audit.v1:
    address: "{prefix}tarn.audit.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.v1.AuditRecorded:
        $ref: "#/components/messages/tarn.v1.AuditRecorded"
  tarn.jobs.v1:
    address: "{prefix}tarn.jobs.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.JobChanged:
        $ref: "#/components/messages/tarn.events.v1.JobChanged"
      tarn.events.v1.SchedulingChanged:
        $ref: "#/components/messages/tarn.events.v1.SchedulingChanged"
      tarn.events.v1.RunAssigned:
        $ref: "#/components/messages/tarn.events.v1.RunAssigned"
      tarn.events.v1.StopAsked:
        $ref: "#/components/messages/tarn.events.v1.StopAsked"
  tarn.logs.v1:
    address: "{prefix}tarn.logs.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.LogWritten:
        $ref: "#/components/messages/tarn.events.v1.LogWritten"
  tarn.nodes.v1:
    address: "{prefix}tarn.nodes.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.MachineChanged:
        $ref: "#/components/messages/tarn.events.v1.MachineChanged"
      tarn.events.v1.NodeChanged:
        $ref: "#/components/messages/tarn.events.v1.NodeChanged"
      tarn.events.v1.OperationChanged:
        $ref: "#/components/messages/tarn.events.v1.OperationChanged"
      tarn.events.v1.HealingStepped:
        $ref: "#/components/messages/tarn.events.v1.HealingStepped"
      tarn.events.v1.SeatEmptied:
        $ref: "#/components/messages/tarn.events.v1.SeatEmptied"
  tarn.pools.v1:
    address: "{prefix}tarn.pools.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.FlavorChanged:
        $ref: "#/components/messages/tarn.events.v1.FlavorChanged"
      tarn.events.v1.PoolChanged:
        $ref: "#/components/messages/tarn.events.v1.PoolChanged"
      tarn.events.v1.SeatChanged:
        $ref: "#/components/messages/tarn.events.v1.SeatChanged"
  tarn.runs.v1:
    address: "{prefix}tarn.runs.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.RunStarted:
        $ref: "#/components/messages/tarn.events.v1.RunStarted"
      tarn.events.v1.RunEnded:
        $ref: "#/components/messages/tarn.events.v1.RunEnded"
  tarn.usage.v1:
    address: "{prefix}tarn.usage.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      tarn.events.v1.NodeMeasured:
        $ref: "#/components/messages/tarn.events.v1.NodeMeasured"
  tarn.dead-letters.v1:
    address: "{prefix}tarn.dead-letters.v1"
    description: "Internal: for Tarn's own services. No billing credential can read it."
    tags:
    - name: "internal"
    x-internal: true
    parameters:
      prefix:
        description: "The installation's TARN_KAFKA_PREFIX."
        default: ""
    messages:
      DeadLetter:
        $ref: "#/components/messages/DeadLetter"
operations:
  send.tarn.billing.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.billing.v1"
  send.tarn.audit.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.audit.v1"
  send.tarn.jobs.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.jobs.v1"
  send.tarn.logs.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.logs.v1"
  send.tarn.nodes.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.nodes.v1"
  send.tarn.pools.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.pools.v1"
  send.tarn.runs.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.runs.v1"
  send.tarn.usage.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.usage.v1"
  send.tarn.dead-letters.v1:
    action: "send"
    channel:
      $ref: "#/channels/tarn.dead-letters.v1"
components:
  messages:
    tarn.v1.BillingEvent:
      name: "tarn.v1.BillingEvent"
      description: "The data of every CloudEvent on the billing topic. The record's key is the project."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.v1.BillingEvent"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.v1.BillingEvent"
      bindings:
        kafka:
          key:
            type: "string"
            description: "The project."
          bindingVersion: "0.5.0"
    tarn.v1.AuditRecorded:
      name: "tarn.v1.AuditRecorded"
      description: "The data of every CloudEvent on the audit topic: one commit's records for one trail. The key is the project, or \"-\" for the platform."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.v1.AuditRecorded"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.v1.AuditRecorded"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.JobChanged:
      name: "tarn.events.v1.JobChanged"
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.JobChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.JobChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.SchedulingChanged:
      name: "tarn.events.v1.SchedulingChanged"
      description: "A queue or a reservation was made, changed or deleted."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.SchedulingChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.SchedulingChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.RunAssigned:
      name: "tarn.events.v1.RunAssigned"
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.RunAssigned"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.RunAssigned"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.StopAsked:
      name: "tarn.events.v1.StopAsked"
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.StopAsked"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.StopAsked"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.LogWritten:
      name: "tarn.events.v1.LogWritten"
      description: "Binary protobuf, where the other topics carry JSON."
      contentType: "application/protobuf"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.LogWritten"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/protobuf"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.LogWritten"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.MachineChanged:
      name: "tarn.events.v1.MachineChanged"
      description: "Keyed by machine."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.MachineChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.MachineChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.NodeChanged:
      name: "tarn.events.v1.NodeChanged"
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.NodeChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.NodeChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.OperationChanged:
      name: "tarn.events.v1.OperationChanged"
      description: "An operation began or ended, or one of its nodes reached another step."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.OperationChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.OperationChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.HealingStepped:
      name: "tarn.events.v1.HealingStepped"
      description: "Self-healing did something, or could not."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.HealingStepped"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.HealingStepped"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.SeatEmptied:
      name: "tarn.events.v1.SeatEmptied"
      description: "A closing seat has no node, and will get none."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.SeatEmptied"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.SeatEmptied"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.FlavorChanged:
      name: "tarn.events.v1.FlavorChanged"
      description: "Keyed by flavor."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.FlavorChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.FlavorChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.PoolChanged:
      name: "tarn.events.v1.PoolChanged"
      description: "Follows the SeatChanged events of the same change."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.PoolChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.PoolChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.SeatChanged:
      name: "tarn.events.v1.SeatChanged"
      description: "A seat was opened, began to close or closed, or its billing or its lock changed."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.SeatChanged"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.SeatChanged"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.RunStarted:
      name: "tarn.events.v1.RunStarted"
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.RunStarted"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.RunStarted"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.RunEnded:
      name: "tarn.events.v1.RunEnded"
      description: "The one event that ends a run."
      contentType: "application/json"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.RunEnded"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/json"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.RunEnded"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    tarn.events.v1.NodeMeasured:
      name: "tarn.events.v1.NodeMeasured"
      description: "Binary protobuf, with no outbox: this is the one topic that may drop data. A machine that is in no pool sends none."
      contentType: "application/protobuf"
      headers:
        type: "object"
        required:
        - "ce_specversion"
        - "ce_id"
        - "ce_source"
        - "ce_type"
        - "ce_time"
        - "ce_traceparent"
        - "content-type"
        properties:
          ce_specversion:
            type: "string"
            const: "1.0"
          ce_id:
            type: "string"
            description: "The same on every delivery."
          ce_source:
            type: "string"
            pattern: "^/tarn/[a-z-]+$"
            description: "The process."
          ce_type:
            type: "string"
            const: "tarn.events.v1.NodeMeasured"
          ce_time:
            type: "string"
            format: "date-time"
          ce_traceparent:
            type: "string"
            description: "The W3C trace context of its cause."
          content-type:
            type: "string"
            const: "application/protobuf"
      payload:
        $ref: "#/components/schemas/tarn.events.v1.NodeMeasured"
      bindings:
        kafka:
          key:
            type: "string"
          bindingVersion: "0.5.0"
    DeadLetter:
      description: "A record that can never be read, as it came, with these headers added."
      contentType: "application/octet-stream"
      headers:
        type: "object"
        required:
        - "tarn_origin"
        - "tarn_reader"
        - "tarn_problem"
        properties:
          tarn_origin:
            type: "string"
            description: "Its topic, partition and offset."
          tarn_reader:
            type: "string"
            description: "The service that could not read it."
          tarn_problem:
            type: "string"
  schemas:
    tarn.v1.BillingEvent:
      type: "object"
      properties:
        id:
          type: "string"
          description: "Also the CloudEvent's id; the same on every delivery."
        project:
          type: "string"
        sequence:
          type: "string"
          format: "int64"
          description: "1, 2, 3 and so on in each project, with no gap except before a RESTORED event."
        time:
          type: "string"
          format: "date-time"
          x-optional: true
        type:
          $ref: "#/components/schemas/tarn.v1.BillingEvent.Type"
          description: "A consumer must pass over a type that it does not know, and still count its sequence."
        order:
          $ref: "#/components/schemas/tarn.v1.Order"
          x-optional: true
        charge:
          $ref: "#/components/schemas/tarn.v1.Charge"
          x-optional: true
        term:
          $ref: "#/components/schemas/tarn.v1.TermChange"
          x-optional: true
        budget:
          $ref: "#/components/schemas/tarn.v1.BudgetWarning"
          x-optional: true
        month:
          $ref: "#/components/schemas/tarn.v1.MonthClosed"
          x-optional: true
        restore:
          $ref: "#/components/schemas/tarn.v1.LedgerRestored"
          x-optional: true
      description: "The data of every CloudEvent on the billing topic. The record's key is the project."
    tarn.v1.BillingEvent.Type:
      type: "string"
      enum:
      - "TYPE_UNSPECIFIED"
      - "ORDER_PLACED"
      - "CHARGED"
      - "REFUNDED"
      - "TERM_STARTED"
      - "TERM_RENEWED"
      - "AUTO_RENEW_CHANGED"
      - "TERM_EXPIRING"
      - "TERM_EXPIRED"
      - "TERM_FROZEN"
      - "RELEASE_DUE"
      - "UNSUBSCRIBED"
      - "RELEASED"
      - "BUDGET_WARNING"
      - "MONTH_CLOSED"
      - "RESTORED"
      description: "- `ORDER_PLACED`: With `order`. Its charges follow it.\n- `CHARGED`: With `charge`: a USAGE, PURCHASE or ADJUSTMENT.\n- `REFUNDED`: With `charge`: a REFUND.\n- `TERM_STARTED`: With `term`, as are the rest down to RELEASED.\n- `TERM_EXPIRING`: A warning, 7 days and 1 day ahead.\n- `TERM_EXPIRED`: Grace has begun.\n- `TERM_FROZEN`: Retention has begun.\n- `RELEASE_DUE`: A warning, 1 day ahead.\n- `BUDGET_WARNING`: With `budget`.\n- `MONTH_CLOSED`: With `month`.\n- `RESTORED`: With `restore`."
    tarn.v1.Order:
      type: "object"
      properties:
        id:
          type: "string"
        project:
          type: "string"
        pool:
          type: "string"
        poolId:
          type: "string"
        type:
          $ref: "#/components/schemas/tarn.v1.Order.Type"
        seats:
          type: "array"
          items:
            type: "string"
          description: "The seats' ids."
        total:
          $ref: "#/components/schemas/tarn.v1.Money"
          x-optional: true
        months:
          type: "integer"
          format: "int32"
          description: "0 where it is pro rata, to the end of the pool's term."
        startTime:
          type: "string"
          format: "date-time"
          x-optional: true
        expireTime:
          type: "string"
          format: "date-time"
          description: "The last second paid for."
          x-optional: true
        user:
          type: "string"
          description: "Who placed it; empty for an automatic renewal."
        createTime:
          type: "string"
          format: "date-time"
          x-optional: true
      description: "A payment in advance for some of a pool's seats. Each seat's share is a PURCHASE."
    tarn.v1.Order.Type:
      type: "string"
      enum:
      - "TYPE_UNSPECIFIED"
      - "NEW_POOL"
      - "EXPANSION"
      - "RENEWAL"
      - "CONVERSION"
    tarn.v1.Money:
      type: "object"
      properties:
        amount:
          type: "string"
          description: "A decimal such as \"446.17\"."
        currency:
          type: "string"
          description: "An ISO 4217 code."
    tarn.v1.Charge:
      type: "object"
      properties:
        id:
          type: "string"
          description: "Follows from its seat, kind, period and revision."
        project:
          type: "string"
        pool:
          type: "string"
          description: "The pool's name, which a later pool can have too."
        poolId:
          type: "string"
        seat:
          type: "string"
        flavor:
          type: "string"
        kind:
          $ref: "#/components/schemas/tarn.v1.Charge.Kind"
        amount:
          type: "string"
          description: "A decimal, negative for money given back. Usage has eight places; the rest, the currency's."
        currency:
          type: "string"
        periodStart:
          type: "string"
          format: "date-time"
          x-optional: true
        periodEnd:
          type: "string"
          format: "date-time"
          description: "The first instant after the period."
          x-optional: true
        month:
          type: "string"
          description: "The month whose total it counts in, such as \"2027-01\"."
        seconds:
          type: "integer"
          format: "int32"
          description: "For USAGE, the seconds for which the seat had a working node; for its ADJUSTMENT, the difference."
        order:
          type: "string"
          description: "For a PURCHASE, the order that made it; for a REFUND, the order refunded."
        corrects:
          type: "string"
          description: "For an ADJUSTMENT, the id of the charge that it corrects."
        revision:
          type: "integer"
          format: "int32"
          description: "0, then 1 and up for the adjustments of one charge."
        tags:
          type: "object"
          additionalProperties:
            type: "string"
          description: "The pool's, when it was charged."
        createTime:
          type: "string"
          format: "date-time"
          x-optional: true
        sequence:
          type: "string"
          format: "int64"
          description: "That of the billing event which carried it."
      description: "One line of the ledger. It never changes."
    tarn.v1.Charge.Kind:
      type: "string"
      enum:
      - "KIND_UNSPECIFIED"
      - "USAGE"
      - "PURCHASE"
      - "REFUND"
      - "ADJUSTMENT"
    tarn.v1.TermChange:
      type: "object"
      properties:
        pool:
          type: "string"
        poolId:
          type: "string"
        seats:
          type: "array"
          items:
            type: "string"
          description: "The seats' ids."
        expireTime:
          type: "string"
          format: "date-time"
          description: "The last second paid for."
          x-optional: true
        effectiveTime:
          type: "string"
          format: "date-time"
          description: "When it was due, which after an outage is earlier than its event."
          x-optional: true
        autoRenew:
          type: "boolean"
        message:
          type: "string"
          description: "A sentence for people, with no amount in it."
      description: "Something has happened, or soon will, to a pool's prepaid seats."
    tarn.v1.BudgetWarning:
      type: "object"
      properties:
        month:
          type: "string"
        thresholdPercent:
          type: "integer"
          format: "int32"
        limit:
          $ref: "#/components/schemas/tarn.v1.Money"
          x-optional: true
        spent:
          $ref: "#/components/schemas/tarn.v1.Money"
          x-optional: true
        message:
          type: "string"
      description: "A month's charges have reached a threshold of the project's budget."
    tarn.v1.MonthClosed:
      type: "object"
      properties:
        month:
          type: "string"
        total:
          $ref: "#/components/schemas/tarn.v1.Money"
          description: "The exact sum of its charges."
          x-optional: true
        charges:
          type: "string"
          format: "int64"
      description: "No more charges will count in this month."
    tarn.v1.LedgerRestored:
      type: "object"
      properties:
        keptSequence:
          type: "string"
          format: "int64"
          description: "The last event that the backup had. Events after it and before this one are no longer in the ledger. A charge among them that is still owed comes again, with the same id."
        restoreTime:
          type: "string"
          format: "date-time"
          x-optional: true
      description: "The installation was restored from a backup. This event's sequence is above any that the project has ever had."
    tarn.v1.AuditRecorded:
      type: "object"
      properties:
        records:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.AuditRecord"
      description: "The data of every CloudEvent on the audit topic: one commit's records for one trail. The key is the project, or \"-\" for the platform."
    tarn.v1.AuditRecord:
      type: "object"
      properties:
        id:
          type: "string"
        time:
          type: "string"
          format: "date-time"
          x-optional: true
        project:
          type: "string"
          description: "Empty in the platform's trail."
        user:
          type: "string"
        userId:
          type: "string"
          description: "Never another's, though a name can be."
        method:
          type: "string"
          description: "Such as \"DeleteNodes\"."
        pool:
          type: "string"
        nodes:
          type: "array"
          items:
            type: "string"
          description: "The first 100 that the request named."
        target:
          type: "string"
          description: "The job, upload, machine, flavor, user, project, account, webhook or host that it was about."
        details:
          type: "object"
          additionalProperties:
            type: "string"
          description: "Chosen fields of the request, and a refund, as text of at most 256 characters each."
        outcome:
          $ref: "#/components/schemas/tarn.v1.AuditRecord.Outcome"
        reason:
          $ref: "#/components/schemas/tarn.v1.Reason"
          description: "Unless it is DONE."
          x-optional: true
        traceId:
          type: "string"
      description: "One call. It holds no secret, and no job's command or environment."
    tarn.v1.AuditRecord.Outcome:
      type: "string"
      enum:
      - "OUTCOME_UNSPECIFIED"
      - "DONE"
      - "REFUSED"
      - "FAILED"
      description: "- `FAILED`: A change in Keycloak broke off, and may be partly made."
    tarn.v1.Reason:
      type: "string"
      enum:
      - "REASON_UNSPECIFIED"
      - "INVALID_ARGUMENT"
      - "UNAUTHENTICATED"
      - "PERMISSION_DENIED"
      - "NOT_FOUND"
      - "ALREADY_EXISTS"
      - "UNAVAILABLE"
      - "INTERNAL"
      - "LIMIT_EXCEEDED"
      - "RATE_LIMITED"
      - "NOT_SUPPORTED"
      - "INVALID_PAGE_TOKEN"
      - "IDEMPOTENCY_KEY_REUSED"
      - "UNKNOWN_FLAVOR"
      - "FLAVOR_NOT_PRICED"
      - "FLAVOR_MISMATCH"
      - "POOL_DELETING"
      - "LAST_NODE"
      - "NODE_HAS_JOBS"
      - "TOO_MANY_TAGS"
      - "WRONG_REMOVAL_VERB"
      - "NODE_LOCKED"
      - "QUOTA_EXCEEDED"
      - "BUDGET_EXCEEDED"
      - "NOT_PREPAID"
      - "TERM_EXPIRED"
      - "NOTHING_TO_CONVERT"
      - "HOST_NOT_ALLOWED"
      - "NODE_BUSY"
      - "UNKNOWN_NETWORK"
      - "NETWORK_HAS_POOLS"
      - "INVALID_JOIN_TOKEN"
      - "MACHINE_CLONED"
      - "MACHINE_IN_USE"
      - "MACHINE_NOT_PENDING"
      - "WRONG_MACHINE_STATE"
      - "JOB_NOT_RUNNING"
      - "PORT_NOT_OPEN"
      - "AGENT_UNABLE"
      - "NO_SECRETS_KEY"
      - "JOB_NEVER_FITS"
      - "UNKNOWN_NODE"
      - "JOB_FINISHED"
      - "FILES_UNAVAILABLE"
      - "QUEUE_FULL"
      - "JOB_TYPE_NOT_ALLOWED"
      - "UNKNOWN_QUEUE"
      - "OVER_QUEUE_LIMIT"
      - "JOB_NOT_QUEUED"
      - "UNKNOWN_DEPENDENCY"
      - "REPLACE_DAILY_LIMIT"
      - "REPLACE_CONCURRENT_LIMIT"
      - "REPLACE_IN_PROGRESS"
      - "RESET_IN_PROGRESS"
      - "DRIVER_UPGRADE_IN_PROGRESS"
      - "NODE_NOT_AVAILABLE"
      - "NO_PROVISIONER"
      - "OPERATION_NOT_CANCELLABLE"
      - "BROKER_UNSUITABLE"
      - "QUEUE_IN_USE"
      - "RESERVATION_OVERLAPS"
      - "POOL_CHANGED"
      - "LOG_EXPIRED"
      - "EVENTS_EXPIRED"
      - "DEAD_LETTER_UNREADABLE"
      - "DEAD_LETTER_OVERTAKEN"
      description: "Why a call failed: `reason` in a REST problem and in google.rpc.ErrorInfo, whose domain is \"tarn\".\n- `UNAVAILABLE`: Something that Tarn needs does not answer. Try again, with the same idempotency key.\n- `LIMIT_EXCEEDED`: The request is past a stated limit on size or number.\n- `NOT_SUPPORTED`: The request is well formed, but asks for something that this release does not do.\n- `IDEMPOTENCY_KEY_REUSED`: The key was used before with another request.\n- `FLAVOR_MISMATCH`: A flavor is all real or all simulated, and of one architecture.\n- `WRONG_REMOVAL_VERB`: The value `verb` names the right one.\n- `NOT_PREPAID`: The pool has no open prepaid seat, and so no term.\n- `TERM_EXPIRED`: The pool's term must be renewed first.\n- `NOTHING_TO_CONVERT`: The pool has no open pay-per-use seat.\n- `HOST_NOT_ALLOWED`: A platform-admin has not allowed webhooks to this host.\n- `NODE_BUSY`: The node is in the middle of something else, such as its removal.\n- `NETWORK_HAS_POOLS`: The value `pools` names those that are on it.\n- `MACHINE_CLONED`: The credential is good, but was given to another host.\n- `MACHINE_IN_USE`: Another agent is connected with this credential.\n- `WRONG_MACHINE_STATE`: The machine is not in a state that allows this. The value `state` gives it.\n- `PORT_NOT_OPEN`: No process of the job listens on the port.\n- `AGENT_UNABLE`: The agent of the job's machine cannot do this, as when it is older or simulated.\n- `NO_SECRETS_KEY`: The installation has no key to encrypt secrets with.\n- `FILES_UNAVAILABLE`: The job has no folder: it has not started, or its folder is no longer kept.\n- `JOB_TYPE_NOT_ALLOWED`: The value `allowed` names the pool's types.\n- `OVER_QUEUE_LIMIT`: The job alone is past one of its queue's limits, which the value `limit` names.\n- `UNKNOWN_DEPENDENCY`: The pool has no job or array with the id in the value `job`.\n- `NO_PROVISIONER`: The installation has no program that could do this to the machine.\n- `OPERATION_NOT_CANCELLABLE`: The operation has ended, or is a removal.\n- `BROKER_UNSUITABLE`: Kafka is not set up to hold a credential to the billing topic alone. The value `lacks` says what is missing.\n- `QUEUE_IN_USE`: The queue has unfinished jobs, or is the pool's default one.\n- `RESERVATION_OVERLAPS`: Another reservation has one of the nodes for part of the time.\n- `POOL_CHANGED`: The pool has another `count` of a `flavor` than the resize `expected`.\n- `LOG_EXPIRED`: The job is still kept, but its log is not.\n- `EVENTS_EXPIRED`: Events that follow the cursor or the page token are no longer kept.\n- `DEAD_LETTER_UNREADABLE`: The dead letter still cannot be read.\n- `DEAD_LETTER_OVERTAKEN`: A later record with the dead letter's topic and key has been read, and the call does not say `force`."
    tarn.events.v1.JobChanged:
      type: "object"
      properties:
        poolId:
          type: "string"
        jobId:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Job.State"
        oldState:
          $ref: "#/components/schemas/tarn.v1.Job.State"
        exitCode:
          type: "integer"
          format: "int32"
          x-optional: true
        nodes:
          type: "array"
          items:
            type: "string"
        message:
          type: "string"
    tarn.v1.Job.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "QUEUED"
      - "STARTING"
      - "RUNNING"
      - "STOPPING"
      - "SUCCEEDED"
      - "FAILED"
      - "CANCELLED"
      - "TIMED_OUT"
      description: "- `SUCCEEDED`: This and the following states are final."
    tarn.events.v1.SchedulingChanged:
      type: "object"
      properties:
        poolId:
          type: "string"
        name:
          type: "string"
          description: "The queue's or the reservation's."
        message:
          type: "string"
          description: "The whole event, as a sentence."
      description: "A queue or a reservation was made, changed or deleted."
    tarn.events.v1.RunAssigned:
      type: "object"
      properties:
        poolId:
          type: "string"
        nodeId:
          type: "string"
        spec:
          $ref: "#/components/schemas/tarn.agent.v1.RunSpec"
          x-optional: true
        exclusive:
          type: "boolean"
        trusted:
          type: "boolean"
          description: "The submitter is a platform-admin, so a single-user machine may run it."
        jobName:
          type: "string"
        arrayId:
          type: "string"
          description: "Empty unless the job is a task of an array."
        node:
          type: "string"
          description: "As in the node's NodeChanged."
        flavor:
          type: "string"
        capacity:
          $ref: "#/components/schemas/tarn.v1.Size"
          x-optional: true
    tarn.agent.v1.RunSpec:
      type: "object"
      properties:
        runId:
          type: "string"
        jobId:
          type: "string"
        project:
          type: "string"
        pool:
          type: "string"
        userId:
          type: "string"
          description: "The submitter's unchanging id, and their name."
        user:
          type: "string"
        command:
          type: "array"
          items:
            type: "string"
        environment:
          type: "object"
          additionalProperties:
            type: "string"
        cpuMillis:
          type: "integer"
          format: "int32"
        memoryBytes:
          type: "string"
          format: "int64"
        acceleratorIndexes:
          type: "array"
          items:
            type: "integer"
            format: "int32"
          description: "The accelerators that it may use, and its share of each in thousandths."
        acceleratorShare:
          type: "integer"
          format: "int32"
        timeLimit:
          type: "string"
          pattern: "^-?[0-9]+(\\.[0-9]+)?s$"
          description: "Counted by the agent from the start of the process."
          x-optional: true
        uploadKey:
          type: "string"
          description: "If set, DownloadUpload gives the folder's first contents."
        workdir:
          type: "string"
        number:
          type: "integer"
          format: "int32"
          description: "Which of the job's runs this is, from 1."
        rank:
          type: "integer"
          format: "int32"
          description: "Its place among the nodes of its job, from 0."
        acceleratorUuids:
          type: "array"
          items:
            type: "string"
          description: "None, or one for each of `accelerator_indexes`."
        exclusive:
          type: "boolean"
          description: "It has the machine to itself, and may use all of it. Set by node-service."
        secretNames:
          type: "array"
          items:
            type: "string"
          description: "The project's secrets that the run is to have as variables."
        secrets:
          type: "object"
          additionalProperties:
            type: "string"
          description: "Their values, by name. node-service adds them as it sends the run to its agent, so no event has them."
        idleTimeout:
          type: "string"
          pattern: "^-?[0-9]+(\\.[0-9]+)?s$"
          description: "Counted by node-service."
          x-optional: true
        image:
          type: "string"
          description: "The container image to run in. Set only for an agent whose Host names a container engine."
        containerEngineGib:
          type: "integer"
          format: "int32"
          description: "With an image: the pool's container engine size."
    tarn.v1.Size:
      type: "object"
      properties:
        architecture:
          type: "string"
          description: "\"x86_64\" or \"aarch64\"."
        cpuMillis:
          type: "integer"
          format: "int32"
        memoryBytes:
          type: "string"
          format: "int64"
        accelerators:
          type: "integer"
          format: "int32"
        acceleratorModel:
          type: "string"
      description: "The size of one machine."
    tarn.events.v1.StopAsked:
      type: "object"
      properties:
        poolId:
          type: "string"
        runId:
          type: "string"
    tarn.events.v1.LogWritten:
      type: "object"
      properties:
        jobId:
          type: "string"
        run:
          type: "integer"
          format: "int32"
          description: "Which of the job's runs wrote it."
        offset:
          type: "string"
          format: "int64"
        data:
          type: "string"
          contentEncoding: "base64"
        rank:
          type: "integer"
          format: "int32"
      description: "Binary protobuf, where the other topics carry JSON."
    tarn.events.v1.MachineChanged:
      type: "object"
      properties:
        machine:
          $ref: "#/components/schemas/tarn.v1.Machine"
          x-optional: true
        nominalSize:
          $ref: "#/components/schemas/tarn.v1.Size"
          description: "The size that its flavor gets if the flavor is new."
          x-optional: true
      description: "Keyed by machine."
    tarn.v1.Machine:
      type: "object"
      properties:
        name:
          type: "string"
          description: "The host's name, with a number added if another machine has it."
        id:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Machine.State"
        flavor:
          type: "string"
        size:
          $ref: "#/components/schemas/tarn.v1.Size"
          description: "As measured when its agent last started."
          x-optional: true
        simulated:
          type: "boolean"
        singleUser:
          type: "boolean"
          description: "Its agent is not root, so it runs only platform-admins' jobs."
        connected:
          type: "boolean"
          description: "Its agent has been heard lately."
        operatingSystem:
          type: "string"
        sharedPaths:
          type: "array"
          items:
            type: "string"
          description: "Folders that a job can name as its `workdir`."
        project:
          type: "string"
          description: "While IN_POOL."
        pool:
          type: "string"
        createTime:
          type: "string"
          format: "date-time"
          x-optional: true
        lastSeenTime:
          type: "string"
          format: "date-time"
          x-optional: true
        addresses:
          type: "array"
          items:
            type: "string"
        driverVersion:
          type: "string"
        accelerators:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.Accelerator"
        faults:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.Fault"
          description: "A SPARE machine with any fills no seat."
        comment:
          type: "string"
          description: "Why it is quarantined or retired, or is spare and cannot be had."
        enforcement:
          $ref: "#/components/schemas/tarn.v1.Enforcement"
          x-optional: true
        credential:
          $ref: "#/components/schemas/tarn.v1.MachineCredential"
          x-optional: true
        containerEngine:
          type: "string"
          description: "What runs the jobs that name an image: \"podman\", \"docker\" or \"kubernetes\". Empty for none."
      description: "A host, known through its agent."
    tarn.v1.Machine.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "PENDING"
      - "SPARE"
      - "IN_POOL"
      - "QUARANTINED"
      - "RETIRED"
    tarn.v1.Accelerator:
      type: "object"
      properties:
        index:
          type: "integer"
          format: "int32"
          description: "Its place among its machine's, from 0."
        uuid:
          type: "string"
          description: "Empty where the agent was only told how many there are."
        model:
          type: "string"
        disabled:
          type: "boolean"
          description: "On a node: an operator has taken it out of service."
        missing:
          type: "boolean"
          description: "The machine had it before, and no longer does."
      description: "A GPU or an NPU."
    tarn.v1.Fault:
      type: "object"
      properties:
        kind:
          $ref: "#/components/schemas/tarn.v1.Fault.Kind"
        message:
          type: "string"
          description: "A sentence for the operator."
        accelerator:
          type: "string"
          description: "The UUID of the one accelerator that it is about, or its index if it has none. Such a fault does not count against a node on which that accelerator is out of service."
      description: "Something that is wrong with a machine."
    tarn.v1.Fault.Kind:
      type: "string"
      enum:
      - "KIND_UNSPECIFIED"
      - "AGENT_STALE"
      - "AGENT_LOST"
      - "DISK_FULL"
      - "DEVICE_MISSING"
      - "DEVICE_FAULT"
      - "CHECK_FAILED"
      - "FLAPPING"
      description: "- `AGENT_LOST`: Silent for so long that its runs have been given away.\n- `CHECK_FAILED`: One of the operator's check programs failed.\n- `FLAPPING`: It has failed too often to be trusted, and stays out until it is resumed or replaced."
    tarn.v1.Enforcement:
      type: "object"
      properties:
        cpu:
          type: "boolean"
        memory:
          type: "boolean"
        message:
          type: "string"
          description: "How, or why not, as a sentence."
      description: "Whether a machine holds its jobs to what they asked for."
    tarn.v1.MachineCredential:
      type: "object"
      properties:
        createTime:
          type: "string"
          format: "date-time"
          x-optional: true
        rotationAsked:
          type: "boolean"
          description: "A platform-admin has asked for a new one, and the agent has yet to make it."
        revoked:
          type: "boolean"
      description: "What is known of the secret with which a machine's agent connects."
    tarn.events.v1.NodeChanged:
      type: "object"
      properties:
        poolId:
          type: "string"
        seatId:
          type: "string"
        nodeId:
          type: "string"
          description: "New each time that a machine fills a seat."
        name:
          type: "string"
        flavor:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Node.State"
        oldState:
          $ref: "#/components/schemas/tarn.v1.Node.State"
        comment:
          type: "string"
        capacity:
          $ref: "#/components/schemas/tarn.v1.Size"
          description: "What jobs can get: the measured size less the reserve."
          x-optional: true
        singleUser:
          type: "boolean"
        sharedPaths:
          type: "array"
          items:
            type: "string"
        outOfOrder:
          type: "boolean"
          description: "While DRAINING, PAUSED or DELETING: it could not run a job even if it were in service."
        disabledAccelerators:
          type: "array"
          items:
            type: "integer"
            format: "int32"
          description: "Indexes of those among `capacity.accelerators` that no new run may use."
        replacedNodeId:
          type: "string"
          description: "In a node's first event, if it has taken its seat from another node, which is now gone: that node's id and name."
        replacedNode:
          type: "string"
        accelerators:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.Accelerator"
          description: "Either none, or `capacity.accelerators` of them, by index."
        address:
          type: "string"
          description: "The IP address at which the pool's other nodes reach it, if one is known."
        containerEngine:
          type: "string"
          description: "As in tarn.v1.Node."
        containerEngineSizeEnforced:
          type: "boolean"
    tarn.v1.Node.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "CREATING"
      - "AVAILABLE"
      - "DRAINING"
      - "PAUSED"
      - "ABNORMAL"
      - "REPLACING"
      - "RESETTING"
      - "REBOOTING"
      - "UPGRADING"
      - "FROZEN"
      - "DELETING"
    tarn.events.v1.OperationChanged:
      type: "object"
      properties:
        poolId:
          type: "string"
        operationId:
          type: "string"
        type:
          $ref: "#/components/schemas/tarn.v1.Operation.Type"
        state:
          $ref: "#/components/schemas/tarn.v1.Operation.State"
        oldState:
          $ref: "#/components/schemas/tarn.v1.Operation.State"
        user:
          type: "string"
          description: "Empty for what Tarn does by itself."
        progress:
          $ref: "#/components/schemas/tarn.v1.NodeProgress"
          description: "Set if the event is about one node."
          x-optional: true
        message:
          type: "string"
          description: "The whole event, as a sentence."
      description: "An operation began or ended, or one of its nodes reached another step."
    tarn.v1.Operation.Type:
      type: "string"
      enum:
      - "TYPE_UNSPECIFIED"
      - "REPLACE"
      - "RESET"
      - "REBOOT"
      - "DRAIN"
      - "RESUME"
      - "DRIVER_UPGRADE"
      - "DISABLE_ACCELERATOR"
      - "ENABLE_ACCELERATOR"
      - "REMOVAL"
      description: "- `REMOVAL`: Delete, Unsubscribe, Release, or a shrink."
    tarn.v1.Operation.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "RUNNING"
      - "SUCCEEDED"
      - "FAILED"
      - "CANCELLED"
      description: "- `SUCCEEDED`: This and the following states are final."
    tarn.v1.NodeProgress:
      type: "object"
      properties:
        node:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Operation.State"
        step:
          $ref: "#/components/schemas/tarn.v1.NodeProgress.Step"
          description: "The step that it is at, or at which it ended."
        stepTime:
          type: "string"
          format: "date-time"
          description: "When that step began."
          x-optional: true
        endTime:
          type: "string"
          format: "date-time"
          x-optional: true
        failureCause:
          type: "string"
        newNode:
          type: "string"
          description: "In a replacement: the spare machine that is held for its seat, or has taken it."
        output:
          type: "string"
          description: "The end of what provisioning programs printed. Only from GetOperation, and only for those who may run operations."
      description: "How far an operation has come with one node."
    tarn.v1.NodeProgress.Step:
      type: "string"
      enum:
      - "STEP_UNSPECIFIED"
      - "WAITING_FOR_TURN"
      - "WAITING_FOR_SPARE"
      - "WAITING_FOR_JOBS"
      - "SWAPPING"
      - "INSTALLING_SYSTEM"
      - "INSTALLING_DRIVER"
      - "REBOOTING"
      - "WIPING"
      - "DONE"
      description: "- `WAITING_FOR_TURN`: The node stays in service during this step and the next."
    tarn.events.v1.HealingStepped:
      type: "object"
      properties:
        poolId:
          type: "string"
        step:
          $ref: "#/components/schemas/tarn.events.v1.HealingStepped.Step"
        node:
          type: "string"
          description: "Empty for the breaker."
        message:
          type: "string"
          description: "The whole event, as a sentence."
      description: "Self-healing did something, or could not."
    tarn.events.v1.HealingStepped.Step:
      type: "string"
      enum:
      - "STEP_UNSPECIFIED"
      - "ISOLATED"
      - "REBOOTING"
      - "REPLACING"
      - "WAITING"
      - "HEALED"
      - "STANDBY_KEPT"
      - "STANDBY_RELEASED"
      - "BREAKER_TRIPPED"
      - "BREAKER_RESET"
      description: "- `ISOLATED`: The node has a fault, and its jobs are requeued.\n- `WAITING`: A quota or another operation bars the replacement for now."
    tarn.events.v1.SeatEmptied:
      type: "object"
      properties:
        poolId:
          type: "string"
        seatId:
          type: "string"
        nodeId:
          type: "string"
          description: "The node that left, if there was one."
        node:
          type: "string"
      description: "A closing seat has no node, and will get none."
    tarn.events.v1.FlavorChanged:
      type: "object"
      properties:
        flavor:
          $ref: "#/components/schemas/tarn.v1.Flavor"
          x-optional: true
      description: "Keyed by flavor."
    tarn.v1.Flavor:
      type: "object"
      properties:
        name:
          type: "string"
          description: "1 to 63 lowercase letters, digits, dots and hyphens, starting and ending with a letter or digit."
        size:
          $ref: "#/components/schemas/tarn.v1.Size"
          description: "The nominal size. What a node offers is measured on its machine."
          x-optional: true
        simulated:
          type: "boolean"
        hourlyPrice:
          type: "string"
          description: "Decimal amounts for one seat. Only a platform-admin can rent a flavor that has no price."
          x-optional: true
        monthlyPrice:
          type: "string"
          x-optional: true
        currency:
          type: "string"
          description: "The installation's."
        operatingSystems:
          type: "array"
          items:
            type: "string"
          description: "What a reset can install. At most 20 names of 1 to 100 printable characters that start with a letter or digit."
    tarn.events.v1.PoolChanged:
      type: "object"
      properties:
        pool:
          $ref: "#/components/schemas/tarn.v1.Pool"
          x-optional: true
        oldState:
          $ref: "#/components/schemas/tarn.v1.Pool.State"
        oldCounts:
          $ref: "#/components/schemas/tarn.v1.NodeCounts"
          x-optional: true
        flavors:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.Flavor"
          description: "The flavors of its resources."
      description: "Follows the SeatChanged events of the same change."
    tarn.v1.Pool:
      type: "object"
      properties:
        name:
          type: "string"
          description: "4 to 32 lowercase letters, digits and hyphens, from a letter, not ending in a hyphen; unique in the project."
        id:
          type: "string"
          description: "Never used again, though the name can be."
        project:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Pool.State"
        resources:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.PoolResource"
          description: "Its specifications: the open seats of each flavor."
        placement:
          $ref: "#/components/schemas/tarn.v1.Pool.Placement"
        billing:
          $ref: "#/components/schemas/tarn.v1.Billing"
          x-optional: true
        tags:
          type: "object"
          additionalProperties:
            type: "string"
        nodeCounts:
          $ref: "#/components/schemas/tarn.v1.NodeCounts"
          x-optional: true
        message:
          type: "string"
          description: "What the pool is waiting for, if anything."
        version:
          type: "string"
          format: "int64"
          description: "Rises with every change."
        createTime:
          type: "string"
          format: "date-time"
          x-optional: true
        term:
          $ref: "#/components/schemas/tarn.v1.Term"
          description: "While it has open prepaid seats."
          x-optional: true
        removalVerb:
          $ref: "#/components/schemas/tarn.v1.RemovalVerb"
        jobTypes:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.JobType"
          description: "The types of job that it takes. In an event, none means all three."
        network:
          type: "string"
          description: "The name of its network, if it has one."
        leaving:
          $ref: "#/components/schemas/tarn.v1.Pool.Leaving"
          description: "Only in the reply to a resize with `validate_only`."
          x-optional: true
      description: "A project's dedicated capacity."
    tarn.v1.Pool.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "CREATING"
      - "RUNNING"
      - "ABNORMAL"
      - "FROZEN"
      - "DELETING"
      - "FAILED"
      - "DELETED"
      description: "- `RUNNING`: A job can start now.\n- `ABNORMAL`: It has no available node, and is not just waiting for its first. `message` says why.\n- `DELETED`: Seen only in events."
    tarn.v1.PoolResource:
      type: "object"
      properties:
        flavor:
          type: "string"
        count:
          type: "integer"
          format: "int32"
        containerEngineGib:
          type: "integer"
          format: "int32"
          description: "The container engine size, 50 to 500 GiB; 50 until it is set, and a resize that leaves it out keeps it. It is the most that each container may write outside its mounts."
        containerEngineSizeEnforced:
          type: "boolean"
          description: "Whether the pool has nodes of this flavor, and all of them enforce that size. Ignored in a request."
    tarn.v1.Pool.Placement:
      type: "string"
      enum:
      - "PLACEMENT_UNSPECIFIED"
      - "PACK"
      - "SPREAD"
      description: "- `PACK`: Fill one node before the next. The default.\n- `SPREAD`: The node with the most idle CPUs, and on a tie the one with fewer jobs."
    tarn.v1.Billing:
      type: "object"
      properties:
        mode:
          $ref: "#/components/schemas/tarn.v1.Billing.Mode"
          description: "For a pool: that of the seats which a resize adds, unless it says otherwise."
        months:
          type: "integer"
          format: "int32"
          description: "For PREPAID: 1 to 11, 12, 24 or 36. In a pool, the length last bought."
        startTime:
          type: "string"
          format: "date-time"
          description: "For PREPAID. Only a platform-admin may give one, to enter a contract that has begun."
          x-optional: true
        autoRenew:
          type: "boolean"
          description: "For PREPAID."
    tarn.v1.Billing.Mode:
      type: "string"
      enum:
      - "MODE_UNSPECIFIED"
      - "PAY_PER_USE"
      - "PREPAID"
      - "INVENTORY"
      description: "- `INVENTORY`: Granted by a platform-admin, with no order and no charge."
    tarn.v1.NodeCounts:
      type: "object"
      properties:
        available:
          type: "integer"
          format: "int32"
        abnormal:
          type: "integer"
          format: "int32"
        creating:
          type: "integer"
          format: "int32"
          description: "Includes seats that wait for a machine."
        deleting:
          type: "integer"
          format: "int32"
        frozen:
          type: "integer"
          format: "int32"
          description: "Seats in retention."
        maintenance:
          type: "integer"
          format: "int32"
          description: "Nodes that are DRAINING, PAUSED, REPLACING, RESETTING, REBOOTING or UPGRADING."
      description: "Each seat that has not closed is in exactly one count."
    tarn.v1.Term:
      type: "object"
      properties:
        stage:
          $ref: "#/components/schemas/tarn.v1.Term.Stage"
        expireTime:
          type: "string"
          format: "date-time"
          description: "The last second paid for."
          x-optional: true
        freezeTime:
          type: "string"
          format: "date-time"
          description: "Unless it is renewed: when its nodes are frozen, and when its seats are released."
          x-optional: true
        releaseTime:
          type: "string"
          format: "date-time"
          x-optional: true
        order:
          type: "string"
          description: "The id of the latest order."
      description: "The time that a pool's prepaid seats are paid for. They all end together."
    tarn.v1.Term.Stage:
      type: "string"
      enum:
      - "STAGE_UNSPECIFIED"
      - "ACTIVE"
      - "GRACE"
      - "RETENTION"
      description: "- `GRACE`: Expired, and still usable.\n- `RETENTION`: Expired, and frozen."
    tarn.v1.RemovalVerb:
      type: "string"
      enum:
      - "REMOVAL_VERB_UNSPECIFIED"
      - "DELETE"
      - "UNSUBSCRIBE"
      - "RELEASE"
      description: "The one way to remove a node or a pool. The gateway chooses it from how the seats are paid for.\n- `DELETE`: Pay-per-use and inventory.\n- `UNSUBSCRIBE`: Prepaid, and not expired.\n- `RELEASE`: Prepaid, and expired."
    tarn.v1.JobType:
      type: "string"
      enum:
      - "JOB_TYPE_UNSPECIFIED"
      - "TRAINING"
      - "INFERENCE"
      - "NOTEBOOK"
      description: "What a job is for. A pool takes only the types that it allows, and runs them all alike."
    tarn.v1.Pool.Leaving:
      type: "object"
      properties:
        nodes:
          type: "array"
          items:
            type: "string"
          description: "The nodes that would leave; for an unfilled seat, its id."
        jobs:
          type: "array"
          items:
            type: "string"
          description: "The jobs that would be waited for or interrupted."
    tarn.events.v1.SeatChanged:
      type: "object"
      properties:
        poolId:
          type: "string"
        project:
          type: "string"
        pool:
          type: "string"
        seat:
          $ref: "#/components/schemas/tarn.v1.Seat"
          x-optional: true
        force:
          type: "boolean"
          description: "While CLOSING: interrupt the node's runs."
        cidr:
          type: "string"
          description: "The CIDR of its pool's network, if that has one: only a machine with an address inside may fill it."
        user:
          type: "string"
          description: "While CLOSING: who asked. Empty for a release at the end of retention."
      description: "A seat was opened, began to close or closed, or its billing or its lock changed."
    tarn.v1.Seat:
      type: "object"
      properties:
        id:
          type: "string"
        flavor:
          type: "string"
        state:
          $ref: "#/components/schemas/tarn.v1.Seat.State"
        billingMode:
          $ref: "#/components/schemas/tarn.v1.Billing.Mode"
        node:
          type: "string"
          description: "The name of the node that fills it."
        waitReason:
          type: "string"
          description: "While WAITING: why."
        expireTime:
          type: "string"
          format: "date-time"
          description: "If PREPAID: the last second paid for."
          x-optional: true
        frozen:
          type: "boolean"
          description: "In retention: its node runs nothing."
        locked:
          type: "boolean"
        removalVerb:
          $ref: "#/components/schemas/tarn.v1.RemovalVerb"
      description: "One paid place in a pool."
    tarn.v1.Seat.State:
      type: "string"
      enum:
      - "STATE_UNSPECIFIED"
      - "WAITING"
      - "FILLED"
      - "CLOSING"
      - "CLOSED"
      description: "- `CLOSING`: It closes once its node is empty.\n- `CLOSED`: Seen only in events."
    tarn.events.v1.RunStarted:
      type: "object"
      properties:
        poolId:
          type: "string"
        jobId:
          type: "string"
        runId:
          type: "string"
    tarn.events.v1.RunEnded:
      type: "object"
      properties:
        poolId:
          type: "string"
        jobId:
          type: "string"
        runId:
          type: "string"
        cause:
          $ref: "#/components/schemas/tarn.events.v1.RunEnded.Cause"
        exitCode:
          type: "integer"
          format: "int32"
          x-optional: true
        message:
          type: "string"
        logBytes:
          type: "string"
          format: "int64"
        usage:
          $ref: "#/components/schemas/tarn.v1.RunUsage"
          description: "Absent where nothing was measured."
          x-optional: true
      description: "The one event that ends a run."
    tarn.events.v1.RunEnded.Cause:
      type: "string"
      enum:
      - "CAUSE_UNSPECIFIED"
      - "EXITED"
      - "CANCELLED"
      - "TIME_LIMIT"
      - "START_FAILED"
      - "INTERRUPTED"
      - "LOST"
      - "REFUSED"
      - "IDLE"
      description: "- `INTERRUPTED`: Stopped for its node's sake.\n- `REFUSED`: Never started: its node was no longer available.\n- `IDLE`: Stopped at its idle time-out."
    tarn.v1.RunUsage:
      type: "object"
      properties:
        duration:
          type: "string"
          pattern: "^-?[0-9]+(\\.[0-9]+)?s$"
          description: "From its start to its end, or to the reading."
          x-optional: true
        cpuSeconds:
          type: "number"
          x-optional: true
        cpuMillis:
          $ref: "#/components/schemas/tarn.v1.Spread"
          description: "As in RunReading."
          x-optional: true
        memoryBytes:
          $ref: "#/components/schemas/tarn.v1.Spread"
          x-optional: true
        acceleratorUtilizationPercent:
          $ref: "#/components/schemas/tarn.v1.Spread"
          x-optional: true
        acceleratorMemoryBytes:
          $ref: "#/components/schemas/tarn.v1.Spread"
          x-optional: true
        memoryPeakExact:
          type: "boolean"
          description: "The kernel recorded the peak of memory, so it includes any spike between samples. Otherwise there was no cgroup, or the page cache had to be taken out of the kernel's peak, and a brief spike of several processes may be missing."
        throttledSeconds:
          type: "number"
          description: "For how long its CPU limit held it back."
          x-optional: true
        outOfMemory:
          type: "boolean"
          description: "The kernel killed one of its processes for passing the memory limit."
        accelerators:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.RunUsage.AcceleratorUse"
        memoryLimitBytes:
          type: "string"
          format: "int64"
          description: "What it was held to: its request, or for an exclusive job the whole machine. Absent where nothing was enforced."
          x-optional: true
      description: "What one run has used of one node."
    tarn.v1.Spread:
      type: "object"
      properties:
        minimum:
          type: "number"
        average:
          type: "number"
        peak:
          type: "number"
      description: "The average is over time."
    tarn.v1.RunUsage.AcceleratorUse:
      type: "object"
      properties:
        index:
          type: "integer"
          format: "int32"
        uuid:
          type: "string"
        measuredSeconds:
          type: "number"
          description: "The time for which its utilisation is known, and the part of that in which it was idle."
        idleSeconds:
          type: "number"
        utilizationPercent:
          $ref: "#/components/schemas/tarn.v1.Spread"
          x-optional: true
        memoryBytes:
          $ref: "#/components/schemas/tarn.v1.Spread"
          x-optional: true
        memoryTotalBytes:
          type: "string"
          format: "int64"
          x-optional: true
    tarn.events.v1.NodeMeasured:
      type: "object"
      properties:
        poolId:
          type: "string"
        nodeId:
          type: "string"
        reading:
          $ref: "#/components/schemas/tarn.v1.NodeReading"
          x-optional: true
        startTime:
          type: "string"
          format: "date-time"
          description: "It stands for the time after the first of these, up to and with the second; by default, for the 15 seconds up to its own time. While a node's readings keep coming, each one's start is the last one's end."
          x-optional: true
        endTime:
          type: "string"
          format: "date-time"
          x-optional: true
      description: "Binary protobuf, with no outbox: this is the one topic that may drop data. A machine that is in no pool sends none."
    tarn.v1.NodeReading:
      type: "object"
      properties:
        project:
          type: "string"
        pool:
          type: "string"
        node:
          type: "string"
        simulated:
          type: "boolean"
        reading:
          $ref: "#/components/schemas/tarn.v1.Reading"
          x-optional: true
        held:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.Held"
          description: "What its runs asked for, in the order of `reading.runs`."
    tarn.v1.Reading:
      type: "object"
      properties:
        time:
          type: "string"
          format: "date-time"
          x-optional: true
        cpuMillis:
          type: "integer"
          format: "int32"
          description: "Busy, as an average since the last reading. 1000 is one CPU."
          x-optional: true
        cpuTotalMillis:
          type: "integer"
          format: "int32"
          x-optional: true
        memoryUsedBytes:
          type: "string"
          format: "int64"
          description: "Less what the kernel could take back from caches."
          x-optional: true
        memoryTotalBytes:
          type: "string"
          format: "int64"
          x-optional: true
        diskUsedBytes:
          type: "string"
          format: "int64"
          description: "Of the disk that holds the jobs' folders."
          x-optional: true
        diskTotalBytes:
          type: "string"
          format: "int64"
          x-optional: true
        accelerators:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.AcceleratorReading"
        runs:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.RunReading"
        droppedBefore:
          type: "integer"
          format: "int32"
          description: "How many the agent has dropped since the last that it sent, as its connection was down or busy."
      description: "One machine at one time."
    tarn.v1.AcceleratorReading:
      type: "object"
      properties:
        index:
          type: "integer"
          format: "int32"
          description: "As in Accelerator. An NPU with no UUID of its own is given one that is made of its card and chip."
        uuid:
          type: "string"
        model:
          type: "string"
        vendor:
          $ref: "#/components/schemas/tarn.v1.AcceleratorReading.Vendor"
        minorNumber:
          type: "integer"
          format: "int32"
          description: "The N of /dev/nvidiaN, which need not be the index."
          x-optional: true
        pciBusId:
          type: "string"
        card:
          type: "integer"
          format: "int32"
          description: "Of an NPU."
          x-optional: true
        chip:
          type: "integer"
          format: "int32"
          x-optional: true
        driverVersion:
          type: "string"
        logicalId:
          type: "integer"
          format: "int32"
          description: "What ASCEND_RT_VISIBLE_DEVICES calls an NPU."
          x-optional: true
        utilizationPercent:
          type: "number"
          x-optional: true
        memoryUtilizationPercent:
          type: "number"
          description: "The part of the time in which its memory was read or written."
          x-optional: true
        memoryUsedBytes:
          type: "string"
          format: "int64"
          x-optional: true
        memoryFreeBytes:
          type: "string"
          format: "int64"
          x-optional: true
        memoryTotalBytes:
          type: "string"
          format: "int64"
          x-optional: true
        temperatureCelsius:
          type: "number"
          x-optional: true
        memoryTemperatureCelsius:
          type: "number"
          x-optional: true
        maxOperatingTemperatureCelsius:
          type: "number"
          description: "Its thresholds, lowest first."
          x-optional: true
        slowdownTemperatureCelsius:
          type: "number"
          x-optional: true
        shutdownTemperatureCelsius:
          type: "number"
          x-optional: true
        powerWatts:
          type: "number"
          x-optional: true
        powerLimitWatts:
          type: "number"
          x-optional: true
        smClockMhz:
          type: "integer"
          format: "int32"
          x-optional: true
        memoryClockMhz:
          type: "integer"
          format: "int32"
          x-optional: true
        eccCorrectedErrors:
          type: "string"
          format: "int64"
          description: "Since its driver was loaded."
          x-optional: true
        eccUncorrectedErrors:
          type: "string"
          format: "int64"
          x-optional: true
        lifetimeEccCorrectedErrors:
          type: "string"
          format: "int64"
          description: "In its life."
          x-optional: true
        lifetimeEccUncorrectedErrors:
          type: "string"
          format: "int64"
          x-optional: true
        remappedRowsCorrectable:
          type: "integer"
          format: "int32"
          description: "Rows of memory that were remapped, or on older GPUs pages that were retired, for each kind of error."
          x-optional: true
        remappedRowsUncorrectable:
          type: "integer"
          format: "int32"
          x-optional: true
        remappingPending:
          type: "boolean"
          description: "One takes effect at the next reset; one could not be done."
          x-optional: true
        remappingFailed:
          type: "boolean"
          x-optional: true
        lastXid:
          type: "integer"
          format: "int32"
          description: "The latest that the kernel has logged for it, an application's own included."
          x-optional: true
        healthy:
          type: "boolean"
          x-optional: true
        problem:
          type: "string"
          description: "Why it is not."
        migSlices:
          type: "array"
          items:
            $ref: "#/components/schemas/tarn.v1.AcceleratorReading.MigSlice"
        runIds:
          type: "array"
          items:
            type: "string"
          description: "The runs that hold it."
    tarn.v1.AcceleratorReading.Vendor:
      type: "string"
      enum:
      - "VENDOR_UNSPECIFIED"
      - "NVIDIA"
      - "ASCEND"
    tarn.v1.AcceleratorReading.MigSlice:
      type: "object"
      properties:
        index:
          type: "integer"
          format: "int32"
        gpuInstanceId:
          type: "integer"
          format: "int32"
          x-optional: true
        computeInstanceId:
          type: "integer"
          format: "int32"
          x-optional: true
        multiprocessors:
          type: "integer"
          format: "int32"
          x-optional: true
        memoryUsedBytes:
          type: "string"
          format: "int64"
          x-optional: true
        memoryTotalBytes:
          type: "string"
          format: "int64"
          x-optional: true
    tarn.v1.RunReading:
      type: "object"
      properties:
        runId:
          type: "string"
        job:
          type: "string"
          description: "The agent leaves these two to node-service."
        user:
          type: "string"
        cpuMillis:
          type: "integer"
          format: "int32"
          description: "As an average since the last reading."
          x-optional: true
        memoryBytes:
          type: "string"
          format: "int64"
          x-optional: true
        acceleratorUtilizationPercent:
          type: "number"
          description: "The mean of its accelerators'. Of a shared one, that is the whole device's."
          x-optional: true
        acceleratorMemoryBytes:
          type: "string"
          format: "int64"
          description: "On all of its accelerators together."
          x-optional: true
        soFar:
          $ref: "#/components/schemas/tarn.v1.RunUsage"
          x-optional: true
      description: "One run's whole process tree."
    tarn.v1.Held:
      type: "object"
      properties:
        cpuMillis:
          type: "integer"
          format: "int32"
        memoryBytes:
          type: "string"
          format: "int64"
        acceleratorMillis:
          type: "integer"
          format: "int32"
          description: "1000 for each whole accelerator."
      description: "What one run holds of one node."
