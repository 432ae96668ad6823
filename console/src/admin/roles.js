/** @type {[role: Api.Role, may: string][]} */
export const ROLES = [
  ["VIEWER", "Read pools, nodes, queues, jobs, events and usage. Every other role can too."],
  ["MEMBER", "Submit jobs; cancel their own, and read their logs and files."],
  ["OPERATOR", "Run pay-per-use pools, nodes and queues, and submit and manage everyone's jobs."],
  ["FINANCE", "Buy, renew, unsubscribe and release prepaid seats; set the budget; read billing."],
  ["OWNER", "All of these; also grant roles, manage webhooks and service accounts, and read the audit trail."],
];
