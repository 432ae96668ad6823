# A small fault run in which every promise was kept. CheckerTest names its items by their places.
history:
  requests:
    - {act: CREATE_POOL, pool: real, key: k1, body: {resources: [{count: 1}]}, attempts: [{status: 200, reply: {}}]}
    - act: SUBMIT
      pool: real
      key: k2
      body: {resources: {cpu: 1500m}}
      attempts:
        - {start: 1000, end: 11000, status: 503, reply: {reason: UNAVAILABLE}}
        - {start: 11100, end: 11200, status: 200, reply: {id: j1}}
        - {start: 11300, end: 11400, status: 200, reply: {id: j1}}
    - act: SUBMIT
      pool: real
      key: k3
      body: {resources: {cpu: 1000m}}
      attempts:
        - {start: 20000, end: 20001, status: 0, reply: refused}
        - {start: 30000, end: 50000, status: 200, reply: {id: j2}}
    - {act: SUBMIT, pool: real, key: k4, body: {resources: {cpu: 500m}}, attempts: [{status: 200, reply: {id: j3}}]}
    - {act: CANCEL, pool: real, key: k5, attempts: [{status: 200, reply: {id: j3}}]}
    - {act: READ_NODES, pool: real, attempts: [{status: 200, reply: {nodes: [{cpuMillis: {used: 2000, total: 2000}}]}}]}
    - {act: CREATE_POOL, pool: paid, key: k7, body: {resources: [{count: 1}]}, attempts: [{status: 200, reply: {}}]}
    - {act: RESIZE, pool: paid, key: k8, body: {resources: [{count: 2}]}, attempts: [{status: 200, reply: {}}]}
    - {act: READ_SEATS, pool: paid, attempts: [{status: 200, reply: {seats: [{state: FILLED}, {state: WAITING}]}}]}
    - {act: RENEW, pool: paid, key: k10, attempts: [{status: 200, reply: {term: {order: o2}}}]}
    - {act: UNSUBSCRIBE, pool: paid, key: k11, body: {nodes: [s2]}, attempts: [{status: 200, reply: {refund: {amount: "4.00"}}}]}
    - {act: UNSUBSCRIBE, pool: paid, key: k12, body: {nodes: [s1]}, attempts: [{status: 409, reply: {reason: LAST_NODE}}]}
    - {act: REPLACE, pool: paid, key: k13, attempts: [{status: 200, reply: {id: op1}}]}
  faults:
    - {kind: PAUSE, target: postgres, start: 900, end: 11050}
    - {kind: KILL, target: gateway, start: 19000, end: 29000}
    - {kind: PAUSE, target: gateway, start: 31000, end: 48000}
  marks:
    - {start: true, run: r1, job: j1, node: n1, micros: 10}
    - {start: false, run: r1, job: j1, node: n1, micros: 20}
    - {start: true, run: r2, job: j2, node: n1, micros: 30}
    - {start: false, run: r2, job: j2, node: n1, micros: 40}
  watched:
    paid: [{subject: op1, newState: RUNNING}, {subject: op1, oldState: RUNNING, newState: SUCCEEDED}]
state:
  pools:
    real:
      exists: true
      seats: [{id: s0, state: FILLED}]
      nodes: [{name: n1, cpuMillis: {total: 2000}}]
      jobs:
        - {id: j1, state: SUCCEEDED, command: [bash]}
        - {id: j2, state: SUCCEEDED, command: [bash]}
        - {id: j3, state: CANCELLED, command: [bash]}
      operations: []
      events: []
    paid:
      exists: true
      seats: [{id: s1, state: FILLED}]
      nodes: []
      jobs: []
      operations: [{id: op1, type: REPLACE, state: SUCCEEDED}]
      events: [{subject: op1, newState: RUNNING}, {subject: op1, oldState: RUNNING, newState: SUCCEEDED}]
  orders: [{id: o1, pool: paid, type: EXPANSION}, {id: o2, pool: paid, type: RENEWAL}]
  charges: [{seat: s2, kind: PURCHASE, amount: "5.00", revision: 0}, {seat: s2, kind: REFUND, amount: "-4.00"}]
  billingEvents:
    - {sequence: "1", charge: {seat: s2, kind: PURCHASE, amount: "5.00", revision: 0}}
    - {sequence: "2", type: TERM_RENEWED}
    - {sequence: "3", charge: {seat: s2, kind: REFUND, amount: "-4.00"}}
  topic:
    - {sequence: "1", charge: {seat: s2, kind: PURCHASE, amount: "5.00"}}
    - {sequence: "2", type: TERM_RENEWED}
    - {sequence: "1", charge: {seat: s2, kind: PURCHASE, amount: "5.00"}}
    - {sequence: "3", charge: {seat: s2, kind: REFUND, amount: "-4.00"}}
  audit:
    [{traceId: k1}, {traceId: k2}, {traceId: k3}, {traceId: k4}, {traceId: k5}, {traceId: k7}, {traceId: k8},
     {traceId: k10}, {traceId: k11}, {traceId: k13}]
