// Sends every form that writes a comment: gives it a token, and shows what came of it.
const game = document.getElementById("game");
const reading = document.getElementById("reading");
const dialog = document.getElementById("dialog");
const PENDING = `gndt:pending:${game.dataset.user}:${game.dataset.url}`;
const DOUBLE_TAP_MS = 300;

const isComment = ({ requestConfig, path = requestConfig.path }) => path.endsWith("/comments/");

// A comment keeps its token until the server has taken it, so sending it again can never play it twice.
function tokenFor(parameters) {
  const said = JSON.stringify([...parameters.entries()].filter(([name]) => /^(text|pattern|fill_)/.test(name)));
  let pending = JSON.parse(localStorage.getItem(PENDING));
  if (pending?.said !== said) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    pending = { said, token: [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("") };
    localStorage.setItem(PENDING, JSON.stringify(pending));
  }
  return pending.token;
}

function notice(text) {
  const message = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
  reading.replaceChildren(message);
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // The cookie, not the page's copy: signing in again in another tab changes it.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? game.dataset.csrf;
  if (detail.verb === "post") detail.formData.set("csrfmiddlewaretoken", csrf);
  // htmx misses the value of a button that stands outside its form and arrived after the page did.
  const button = detail.triggeringEvent?.submitter;
  if (button?.name) detail.formData.set(button.name, button.value);
  if (!isComment(detail)) return;
  detail.formData.set("token", tokenFor(detail.formData));
  detail.formData.set("seen", detail.elt.dataset.seen ?? game.dataset.head);
  detail.formData.set("as", document.getElementById("panel").dataset.as);
});

// A form that is already on its way is not sent again behind it.
document.addEventListener("htmx:confirm", (event) => {
  if (event.target.matches("form.htmx-request")) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPartial = detail.xhr.getResponseHeader("Content-Type")?.includes("html") && !/^\s*<!doctype/i.test(detail.serverResponse);
  if (!isPartial) detail.shouldSwap = false;
  else if (isComment(detail) && detail.isError) detail.target = reading;
  detail.xhr.shown = detail.shouldSwap;
});

// The form that posted may be gone by now, so this listens on the request itself.
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const { xhr, elt, requestConfig } = detail;
  xhr.addEventListener("loadend", () => {
    const posting = isComment(detail);
    if (xhr.status === 200 && (posting || xhr.getResponseHeader("HX-Retarget"))) {
      if (posting) localStorage.removeItem(PENDING);
      dialog.close();
      const repeated = document.querySelector("#inbox template.repeated");
      reading.replaceChildren(repeated?.content ?? "");
      document.querySelectorAll("#panel .orders :is(input, select)").forEach((control) => delete control.dataset.dirty);
      restButtons();
      if (posting) showResult(document.getElementById(elt.id === "composer" ? "composer" : "panel"));
      game.dispatchEvent(new CustomEvent("gndt:posted", { detail: { text: requestConfig.formData.get("text"), fromBox: elt.id === "composer" } }));
    } else if (posting || !xhr.shown) {
      dialog.close();
      const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
      const cause = xhr.status ? `The server answered with error ${xhr.status}.` : "The server could not be reached.";
      if (!xhr.shown) notice(plain || `${cause} Your text is kept. Trying again is safe: nothing happens twice.`);
      reading.scrollIntoView({ block: "nearest" });
      game.dispatchEvent(new CustomEvent("gndt:refused"));
    }
  });
});

// Scrolls down to the newest entry, but never so far that the controls which made it leave the screen.
function showResult(controls) {
  const MARGIN = 8;
  const hidden = document.querySelector("#log .entry").getBoundingClientRect().bottom + MARGIN - innerHeight;
  const top = Math.min(hidden, controls.getBoundingClientRect().top - MARGIN);
  if (top > 0) scrollBy({ top, behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth" });
}

// The answer to a click can arrive before the second click of a double one, with a new button under it.
function restButtons() {
  const buttons = [...document.querySelectorAll("#panel .orders button:enabled")];
  buttons.forEach((button) => (button.ariaDisabled = "true"));
  setTimeout(() => buttons.forEach((button) => (button.ariaDisabled = null)), DOUBLE_TAP_MS);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".orders button:not([type=button])");
  if (button && (event.detail > 1 || button.ariaDisabled)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// Two inputs that share a budget: raising one lowers the other as far as it must.
game.addEventListener("input", ({ target }) => {
  if (!target.dataset.shares || !target.validity.valid) return;
  const other = [...target.form.querySelectorAll("[data-shares]")].find((input) => input !== target);
  const left = target.dataset.shares - target.value;
  if (left >= 1 && Number(other.value) > left) Object.assign(other, { value: left }).dataset.dirty = "";
});

document.getElementById("dialog-body").addEventListener("htmx:afterSwap", () => {
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("#dialog-body :is(input:not([type=hidden]), select)");
  first?.focus();
  first?.select?.();
});
dialog.addEventListener("click", ({ target, clientX, clientY }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
});
