import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { identity, signInAs, whyNot } from "../api/access.js";
import { call, listAll, session, unreachable } from "../api/calls.js";
import { refreshAll, watchProject } from "../api/live.js";
import { Refusal } from "../api/refusal.js";
import { Remote } from "../ui/remote.js";
import { empty, loading, notice } from "../ui/states.js";
import { setTitle, View, view } from "../ui/view.js";
import { header } from "./header.js";
import { links } from "./links.js";
import { announceLocation, navigate } from "./location.js";
import { noProjects } from "./no-projects.js";
import { match } from "./routes.js";
import { signInUrl } from "./session.js";

const LAST_PROJECT = "tarn.project";

/**
 * The frame around every page. It holds the watch on the page's project.
 * @extends {View<{ projects: string[] }>}
 */
export class App extends View {
  /** @type {import("./header.js").Connection} */
  #connection = "none";
  #watch = { project: "", stop: new AbortController() };
  #signedOut = false;
  /** The page and what it is of. Another tab of it is the same. */
  #subject = "";

  #page = new Remote(
    this,
    () => location.pathname,
    async (path) => {
      const route = match(path);
      return { path, route, page: (await route?.load().catch(unreachable))?.default };
    },
    { fixed: true },
  );

  connectedCallback() {
    super.connectedCallback();
    session.addEventListener("ended", () => this.change(() => (this.#signedOut = true)));
  }

  willUpdate() {
    const { projects } = this.props;
    if (location.pathname === "/" && projects.length > 0) {
      const home = this.#lastProject();
      navigate(whyNot("ListPools", home) ? links.billing(home) : links.pools(home), { replace: true });
    }
    const project = match(location.pathname)?.parts.project ?? "";
    if (project !== this.#watch.project) this.#watchOn(project);
  }

  #lastProject() {
    const { projects } = this.props;
    const wanted = [localStorage.getItem(LAST_PROJECT) ?? "", "default"];
    return wanted.find((name) => projects.includes(name)) ?? projects[0] ?? "";
  }

  /** @param {string} project */
  #watchOn(project) {
    this.#watch.stop.abort();
    this.#watch = { project, stop: new AbortController() };
    this.#connection = "none";
    if (this.props.projects.includes(project)) localStorage.setItem(LAST_PROJECT, project);
    if (!project || whyNot("WatchProjectEvents", project)) return;
    /** @param {boolean} connected */
    const onConnection = (connected) => {
      if (connected) this.#identifyAgain();
      this.change(() => {
        this.#connection = connected ? "live" : "lost";
        // The person may have signed in again in another tab.
        this.#signedOut &&= !connected;
      });
    };
    // The page is refused as the watch was, and says why.
    watchProject(project, this.#watch.stop.signal, onConnection).catch(() => {
      this.change(() => (this.#connection = "none"));
      this.#identifyAgain();
      refreshAll();
    });
  }

  /** Another tab may have signed in as someone else, and a new token may carry other roles. */
  async #identifyAgain() {
    try {
      const now = await call("GetIdentity", {});
      if (now.user !== identity.user) return reloadDocument();
      if (JSON.stringify(now) === JSON.stringify(identity)) return;
      const projects = await listAll("ListProjects", "projects", {});
      signInAs(now);
      this.props = { projects: projects.map((project) => project.name) };
      // Every view draws itself again at this.
      announceLocation();
    } catch (error) {
      // What fails this call drops the watch too, and it is made again when that begins.
      if (!(error instanceof Refusal)) throw error;
    }
  }

  render() {
    const route = match(location.pathname);
    const project = route?.parts.project ?? this.#lastProject();
    return html`
      <a class="skip" href="#main" @click=${this.#skip}>Skip to the page</a>
      ${header({ projects: this.props.projects, project, section: route?.section, connection: this.#connection })}
      <main id="main" tabindex="-1">
        ${
          this.#signedOut
            ? notice("warning", html`You are no longer signed in. <a href=${signInUrl()}>Sign in again</a> to go on.`)
            : nothing
        }
        ${this.#page.show(({ path, route, page }) => {
          // The page that is leaving must not read the next one's filters.
          if (path !== location.pathname && subjectOf(route) !== subjectOf(match(location.pathname))) return loading();
          return route ? keyed(subjectOf(route), view(page, route.parts)) : this.#nowhere();
        }, reloadDocument)}
      </main>
    `;
  }

  updated() {
    const subject = subjectOf(match(location.pathname));
    if (this.#subject && subject !== this.#subject) {
      this.querySelector("main")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    this.#subject = subject;
  }

  /** @param {Event} event */
  #skip(event) {
    event.preventDefault();
    this.querySelector("main")?.focus();
  }

  #nowhere() {
    if (location.pathname === "/") return noProjects();
    setTitle("No such page");
    return empty("There is no such page.", html`Check the address, or <a href="/">go to your pools</a>.`);
  }
}

/** The browser remembers a failed `import()` for as long as the document lasts. */
function reloadDocument() {
  location.reload();
}

/** @param {import("./routes.js").Match | undefined} route */
function subjectOf(route) {
  return JSON.stringify([route?.section, { ...route?.parts, tab: undefined }]);
}
