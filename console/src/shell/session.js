import { send } from "../api/calls.js";

/** Where to go to sign in, and come back to this page. */
export function signInUrl() {
  return `/session/signIn?${new URLSearchParams({ next: location.pathname + location.search })}`;
}

export async function signOut() {
  await send({ verb: "POST", url: "/session/signOut" });
  location.assign("/session/signIn");
}
