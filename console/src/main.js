import { html, render } from "lit";
import { signInAs } from "./api/access.js";
import { call, listAll, send } from "./api/calls.js";
import { learnContract } from "./api/contract.js";
import { Refusal } from "./api/refusal.js";
import { App } from "./shell/app.js";
import { announceLocation, navigate } from "./shell/location.js";
import { signInUrl } from "./shell/session.js";
import { failure, loading } from "./ui/states.js";
import { view } from "./ui/view.js";

/** Links to the console's own pages need no new document. @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href^='/projects/'], a[href='/']") : null;
  if (
    link?.matches(":not([target])") &&
    !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
  ) {
    event.preventDefault();
    navigate(link.getAttribute("href") ?? "/");
  }
}

async function start() {
  render(html`<main>${loading()}</main>`, document.body);
  try {
    learnContract(await (await send({ verb: "GET", url: "/openapi.json" })).json());
    signInAs(await call("GetIdentity", {}));
    const projects = await listAll("ListProjects", "projects", {});
    render(view(App, { projects: projects.map((project) => project.name) }), document.body);
  } catch (error) {
    const refusal = Refusal.from(error);
    // Someone who has only just signed in would be sent round in a circle.
    const justTried = Date.now() - Number(sessionStorage.getItem("tarn.signIn")) < 3000;
    if (refusal.status === 401 && !justTried) {
      sessionStorage.setItem("tarn.signIn", String(Date.now()));
      location.replace(signInUrl());
    } else {
      render(html`<main>${failure(refusal, start)}</main>`, document.body);
    }
  }
}

addEventListener("popstate", announceLocation);
addEventListener("click", followLink);
start();
