/** A call that did not succeed. Its message says why, and what to do. */
export class Refusal extends Error {
  /** @param {Partial<Api.Problem>} problem */
  constructor({ status = 0, reason = "UNAVAILABLE", detail = "", values = {}, traceId = "" }) {
    super(detail);
    this.status = status;
    this.reason = reason;
    this.values = values;
    this.traceId = traceId;
  }

  /** Whether the same call may succeed later, with nothing changed. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }

  /** Whether a change may have been made all the same, since it is the answer that is missing. */
  get uncertain() {
    return [0, 502, 503, 504].includes(this.status);
  }

  static unreachable() {
    return new Refusal({ detail: "Tarn does not answer. Check your connection, and that it is running." });
  }

  /** @param {Response} response */
  static async of(response) {
    return response.headers.get("Content-Type") === "application/problem+json"
      ? new Refusal(await response.json())
      : new Refusal({ status: response.status, detail: `Tarn answered with HTTP ${response.status}. Try again.` });
  }

  /** A fault of the page's own is reported as uncaught, and then shown like any other. @param {unknown} error */
  static from(error) {
    if (error instanceof Refusal) return error;
    reportError(error);
    return new Refusal({ status: 500, reason: "INTERNAL", detail: `The console failed: ${error}. Reload the page.` });
  }
}
