# For the workspace that .ci/contracts lays out.
version: v2
modules:
  - path: tarn
  - path: google
lint:
  use:
    - STANDARD
  except:
    # Enums are nested in their messages, and their values are spelt as users see them in JSON: RUNNING.
    - ENUM_VALUE_PREFIX
    # Methods return the resource itself, as Google's API Improvement Proposals ask.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
  ignore_only:
    # Their requests are a stream of several kinds of message, and commands that wrap a public request.
    RPC_REQUEST_STANDARD_NAME:
      - tarn/tarn/agent/v1/agent.proto
      - tarn/tarn/internal/v1/internal.proto
breaking:
  # The strictest: programs are written against the generated classes as well as the wire and JSON.
  use:
    - FILE
