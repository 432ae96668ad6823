/** Cuts text into server-sent events, as the gateway writes them, wherever the network has cut it. */
export class ServerEvents {
  #rest = "";

  /**
   * @param {string} text
   * @returns {{ name: string, data: any }[]} the events that it completes
   */
  read(text) {
    const blocks = (this.#rest + text).split("\n\n");
    this.#rest = blocks.pop() ?? "";
    return blocks.flatMap((block) => {
      const lines = block.split("\n");
      /** @param {string} prefix */
      const field = (prefix) => lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
      const data = field("data: ");
      return data ? [{ name: field("event: ") ?? "message", data: JSON.parse(data) }] : [];
    });
  }
}
