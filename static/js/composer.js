// The comment box: its draft, its preview, its keys, and the names that it completes.
const game = document.getElementById("game");
const form = document.getElementById("composer");
const box = document.getElementById("text");
const reading = document.getElementById("reading");
const completions = document.getElementById("completions");
const DRAFT = `gndt:draft:${game.dataset.user}:${game.dataset.url}`;
const PREVIEW_DELAY_MS = 300;

let previewTimer = null;
let previewing = null;

function changed() {
  if (box.value) {
    localStorage.setItem(DRAFT, box.value);
    form.dataset.seen ??= game.dataset.head; // An edit that it writes is judged against the table as it was now.
  } else {
    localStorage.removeItem(DRAFT);
    delete form.dataset.seen;
  }
  stopPreview();
  if (box.value.trim()) previewTimer = setTimeout(preview, PREVIEW_DELAY_MS);
  else reading.replaceChildren();
  suggest();
}

function stopPreview() {
  clearTimeout(previewTimer);
  previewing?.abort();
}

async function preview() {
  const { signal } = (previewing = new AbortController());
  const body = new URLSearchParams({ text: box.value, csrfmiddlewaretoken: game.dataset.csrf });
  try {
    const response = await fetch(`${game.dataset.url}preview/`, { method: "POST", body, signal, headers: { "HX-Request": "true" } });
    const html = response.ok ? await response.text() : "";
    htmx.swap(reading, html, { swapStyle: "innerHTML" });
  } catch {
    // Overtaken by more typing, or offline, which the page shows elsewhere.
  }
}

// Completion

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();

function names() {
  const table = document.getElementById("table");
  const shown = table.querySelectorAll("tbody th > a, thead th:not(.name, .team) > a");
  return [...[...shown].map((link) => link.textContent), ...JSON.parse(table.dataset.weapons)];
}

// The names that the words before the caret begin, each with where those words start.
function candidates() {
  const caret = box.selectionStart;
  if (caret !== box.selectionEnd || /^[\p{L}\p{N}]/u.test(box.value.slice(caret))) return [];
  const from = Math.max(0, caret - 40);
  const before = box.value.slice(from, caret);
  const nameIsDue = /\b(target|at|firing|carry|as|from|with|place)\s+\S*$/i.test(before);
  const starts = [...before.matchAll(/(?<![\p{L}\p{N}'’])\S/gu)].map(({ index }) => from + index);
  const all = names().map((name) => [name, fold(name)]);
  return starts.flatMap((start) => {
    const typed = fold(box.value.slice(start, caret));
    if (typed.length < (nameIsDue ? 1 : 2)) return [];
    return all.filter(([, folded]) => folded.startsWith(typed) && folded !== typed).map(([name]) => ({ name, start }));
  });
}

function suggest() {
  const buttons = candidates().slice(0, 6).map(({ name, start }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "button", textContent: name });
    button.onpointerdown = (event) => event.preventDefault(); // Keeps a phone's keyboard up.
    button.onclick = () => {
      box.setRangeText(name, start, box.selectionStart, "end");
      box.focus();
      changed();
      completions.replaceChildren();
    };
    return button;
  });
  completions.replaceChildren(...buttons);
}

box.addEventListener("input", changed);
box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return; // Safari ends a composition before its Enter.
  if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (box.value.trim()) form.requestSubmit();
  } else if (event.key === "Tab" && !event.shiftKey && completions.firstChild) {
    event.preventDefault();
    completions.firstChild.click();
  } else if (event.key === "Escape") {
    completions.replaceChildren();
  }
});
form.addEventListener("submit", stopPreview);

game.addEventListener("gndt:posted", ({ detail }) => {
  const lines = (text) => text?.replaceAll("\r\n", "\n").trim();
  const posted = lines(detail.text);
  // Whatever was typed while the post was on its way stays in the box.
  if (posted && lines(box.value).startsWith(posted) && (detail.fromBox || lines(box.value) === posted)) {
    box.value = lines(box.value).slice(posted.length).trimStart();
    delete form.dataset.seen;
    localStorage.removeItem(DRAFT);
    stopPreview();
    completions.replaceChildren();
  }
  if (box.value) changed();
});
game.addEventListener("gndt:refused", () => delete form.dataset.seen);

// A panel's button with `data-write` starts a comment for the player to finish.
game.addEventListener("click", ({ target }) => {
  const start = target.closest("[data-write]")?.dataset.write;
  if (!start) return;
  box.value = box.value.trim() ? `${box.value.trimEnd()}\n${start}` : start;
  box.focus();
  changed();
});

if (!box.value && game.dataset.user) {
  box.value = localStorage.getItem(DRAFT) ?? "";
  if (box.value) changed();
}
