/** The commands that bring a machine to this installation, for a POSIX shell. */
import { quoted } from "../text/shell-words.js";

/**
 * The token is a variable, since any user of a host can read a process's arguments. The flavor is named although the
 * token fixes it, since the agent keeps an identity for each name and flavor.
 * @param {{ token: string, address: string, pin?: string, flavor: string, name: string }} join
 */
export function joinCommand({ token, address, pin = "", flavor, name }) {
  const options = Object.entries({ address, pin, flavor, name }).filter(([, value]) => value);
  return `TARN_JOIN_TOKEN=${quoted(token)} ./tarn agent ${options.map(([option, value]) => `--${option} ${quoted(value)}`).join(" ")}`;
}

/** The tunnel that another machine needs, if only this host can reach the address. @param {string} address */
export function tunnelCommand(address) {
  const { hostname, port, protocol } = new URL(address);
  if (!/^(localhost|\[::1]|127(\.\d+){3})$/.test(hostname)) return undefined;
  const number = port || (protocol === "https:" ? "443" : "80");
  return `ssh -N -L ${quoted(`${number}:${hostname}:${number}`)} HOST`;
}
