// Keeps the game page up to date. Updates come from the stream and from the answers to this page's own
// posts, in any order; each entry is applied once, by its number.
const game = document.getElementById("game");
const log = document.getElementById("log");
const connection = document.getElementById("connection");
const panel = () => document.getElementById("panel");
const head = () => Number(game.dataset.head);
const numberOf = (entry) => Number(entry.id.slice("entry-".length));

const SILENCE_MS = 45_000; // The server pings every 15 seconds.
const HIDDEN_POLL_MS = 20_000;

function parse(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content;
}

// Applying updates

function receive(parts) {
  keepingPlace(() => {
    const update = parts.querySelector(".update");
    if (update) apply(update);
    const newPanel = parts.querySelector("template.panel")?.content.firstElementChild;
    if (newPanel) replacePanel(newPanel);
  });
}

function apply(update) {
  const { after, head: last, hash, concerns, relog } = update.dataset;
  if (Number(last) <= head()) return;
  if (Number(after) > head()) return connect();
  if (relog !== undefined) return location.reload();
  const part = (name) => update.querySelector(`template.${name}`)?.content;

  const fresh = [...part("entries").children].filter((entry) => numberOf(entry) > head());
  for (const entry of fresh) {
    entry.classList.add("fresh");
    log.prepend(marked(entry));
  }
  const replacements = (name) => [...(part(name)?.children ?? [])];
  for (const element of [...replacements("amended").map(marked), ...replacements("heading")]) {
    document.getElementById(element.id)?.replaceWith(element);
  }
  game.dispatchEvent(new CustomEvent("gndt:rows", { detail: { table: part("table"), rows: part("rows") } }));
  const board = document.getElementById("board");
  const scrolled = [...board.querySelectorAll(".scroller")].map((element) => element.scrollLeft);
  board.replaceChildren(part("board"));
  board.querySelectorAll(".scroller").forEach((element, index) => (element.scrollLeft = scrolled[index] ?? 0));
  Object.assign(game.dataset, { head: last, hash });

  announce(fresh);
  const watched = [panel(), ...panel().querySelectorAll("[data-watch]")].flatMap((el) => el.dataset.watch.split(" "));
  if (game.dataset.user && concerns.split(" ").some((key) => key === "*" || (key && watched.includes(key)))) {
    panelWanted = head();
    // Spread out, so that an entry that concerns everybody does not bring them all at once.
    panelTimer ??= setTimeout(refreshPanel, 50 + Math.random() * 300);
  }
}

function marked(entry) {
  entry.classList.toggle("own", Boolean(entry.dataset.seat) && entry.dataset.seat === panel().dataset.seat);
  return entry;
}

// Whatever the reader is typing in, or else the entry that they have scrolled to, stays where it is on screen.
function keepingPlace(change) {
  const top = (element) => element.getBoundingClientRect().top;
  const inView = (element) => element.getBoundingClientRect().bottom > 0 && top(element) < innerHeight;
  const typing = document.activeElement?.matches("#game :is(textarea, input)") && document.activeElement;
  const anchor = typing && inView(typing) ? typing : top(log) < 0 ? [...log.children].find(inView) : null;
  const [id, before] = anchor ? [anchor.id, top(anchor)] : [];
  change();
  const now = id && document.getElementById(id);
  if (now) scrollBy(0, top(now) - before);
}

// The viewer's own panel

let panelWanted = 0;
let panelTimer = null;

async function refreshPanel(as) {
  panelTimer = null;
  if (!as && Number(panel().dataset.head) >= panelWanted) return;
  try {
    const address = `${game.dataset.url}panel/?as=${as || panel().dataset.as}`;
    const response = await fetch(address, { headers: { "HX-Request": "true" } });
    if (response.status === 404) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const newPanel = parse(await response.text()).firstElementChild;
    keepingPlace(() => replacePanel(newPanel));
  } catch {
    panelTimer ??= setTimeout(refreshPanel, 3000);
  }
}

function replacePanel(next) {
  const old = panel();
  if (Number(next.dataset.head) < Number(old.dataset.head)) return;
  const twin = (element) => element.id && next.querySelector(`#${CSS.escape(element.id)}`);
  const sameSoldier = next.dataset.as === old.dataset.as;
  for (const control of sameSoldier ? old.querySelectorAll("[data-dirty]") : []) {
    const { value, checked, open } = control;
    const copy = twin(control);
    if (copy) Object.assign(copy, control.matches("details") ? { open } : { value, checked }).dataset.dirty = "";
  }
  const focused = old.contains(document.activeElement) && document.activeElement;
  old.replaceWith(next);
  htmx.process(next);
  if (focused) {
    const sameOrder = [...next.querySelectorAll("button")].find((button) => button.value && button.value === focused.value);
    const successor = twin(focused) || sameOrder || Object.assign(next, { tabIndex: -1 });
    successor.focus({ preventScroll: true });
    if (focused.selectionStart != null) successor.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
  }
  next.dispatchEvent(new CustomEvent("gndt:panel", { bubbles: true }));
}

game.addEventListener("input", ({ target }) => target.closest("#panel") && (target.dataset.dirty = ""));
game.addEventListener("click", ({ target }) => target.closest("#panel summary")?.parentElement.setAttribute("data-dirty", ""));
game.addEventListener("change", ({ target }) => {
  if (target.id !== "act-as") return;
  remember({ as: target.value });
  refreshPanel(target.value);
});

// The address keeps the reader's choices, so that a reload does.
function remember(choices) {
  const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...choices });
  history.replaceState(null, "", `${game.dataset.url}?${query}`);
}

game.addEventListener("gndt:sorted", () => remember({ sort: game.dataset.sort }));

// Telling the reader

let unread = 0;
let reported = head();

function retitle() {
  document.title = `${unread ? `(${unread}) ` : ""}${document.querySelector("#game-title h1").textContent} · GNDT`;
}

function announce(entries) {
  if (document.hidden) unread += entries.length;
  retitle();
  const words = ({ children: [header, ...rest] }) => [header.firstChild, ...rest].map((part) => part.innerText).join(". ");
  const spoken = entries.length > 3 ? `${entries.length} new entries.` : entries.map(words).join(" ");
  document.getElementById("announcer").textContent = spoken;
}

function reportRead() {
  const read = head() - unread;
  if (!panel().dataset.seat || read <= reported) return;
  reported = read;
  navigator.sendBeacon(`${game.dataset.url}seen/`, new URLSearchParams({ number: read, csrfmiddlewaretoken: game.dataset.csrf }));
}

function show(state, text) {
  if (connection.dataset.state === state) return;
  connection.dataset.state = state;
  connection.textContent = text;
}

// The stream. It is opened anew each time, from the last entry that this page has applied.

let source = null;
let timer = null;
let failures = 0;

function hangUp(thenWait) {
  source?.close();
  clearTimeout(timer);
  timer = setTimeout(connect, thenWait);
}

function connect() {
  hangUp(SILENCE_MS);
  const address = `${game.dataset.url}stream/?after=${head()}&hash=${game.dataset.hash}`;
  source = new EventSource(address);
  const heard = () => {
    clearTimeout(timer);
    // A browser allows six connections to a site, so a hidden tab only looks in now and then.
    timer = document.hidden ? setTimeout(hangUp, 1000, HIDDEN_POLL_MS) : setTimeout(lost, SILENCE_MS);
  };
  source.onopen = () => {
    failures = 0;
    show("live", "Live");
    heard();
  };
  source.onmessage = ({ data }) => {
    heard();
    receive(parse(data));
  };
  source.addEventListener("ping", heard);
  source.addEventListener("reload", () => location.reload());
  source.onerror = async () => {
    const refused = source.readyState === EventSource.CLOSED;
    lost();
    // A stream's status is not shown to scripts. If the game is closed to this reader now, its page says so.
    const answer = refused && (await fetch(`${game.dataset.url}panel/`, { method: "HEAD" }).catch(() => null));
    if (answer?.status === 404) location.reload();
  };
}

function lost() {
  if (failures > 0) show("lost", "Connection lost. Trying again…");
  hangUp(document.hidden ? HIDDEN_POLL_MS : Math.min(500 * 2 ** failures++, 5000) * (1 + Math.random() / 2));
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) {
    reportRead();
    hangUp(HIDDEN_POLL_MS);
  } else {
    unread = 0;
    retitle();
    connect();
  }
});
addEventListener("beforeunload", reportRead); // Before a sign-out or a change of account outdates the token.
addEventListener("pagehide", reportRead);
addEventListener("online", connect);
addEventListener("offline", () => {
  failures++;
  lost();
});
document.getElementById("inbox").addEventListener("htmx:afterSwap", ({ currentTarget }) => receive(currentTarget));
setInterval(reportRead, 60_000);
connect();
