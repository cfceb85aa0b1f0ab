// The order builder: counts AP as actions are picked, writes the comment, and asks the referee for its odds.
const PREVIEW_DELAY_MS = 150;
const part = (name) => document.getElementById(`build-${name}`);
const builder = () => document.getElementById("builder");
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// The panel is replaced as the game goes on, so the draft lives here, for one soldier's one set of orders.
let draft = { for: null, steps: [] };
let previewTimer = null;
let previewing = null;

const gun = () => part("weapon")?.selectedOptions[0];

function stepFor({ dataset }) {
  const control = dataset.object && part(dataset.object);
  const shouted = dataset.object === "words";
  const object = shouted ? `"${control.value.replace(/["“”„«»`]/g, "'").trim() || "Hey!"}"` : control?.value;
  return {
    words: [dataset.words, object].filter(Boolean).join(" "),
    gun: "gun" in dataset && part("weapon").length > 1 ? gun().value : null,
    ap: Number(gun()?.dataset[dataset.cost] ?? dataset.cost),
    to: dataset.words === "move to" ? control.selectedIndex : null,
    offers: dataset.luck.split(" ").filter(Boolean),
    uses: [],
    times: 1,
  };
}

// A Move's cost depends on where the earlier ones end.
function costOf(steps) {
  let at = Number(builder().dataset.at);
  return steps.reduce((sum, { ap, to, times }) => {
    const moves = to === null ? times : Math.ceil(Math.abs(to - at) / builder().dataset.stride);
    at = to ?? at;
    return sum + ap * moves;
  }, 0);
}

function written({ words, gun, uses, times }) {
  const counted = times > 1 ? words.replace(/^\w+/, `$& ${times}`) : words;
  return [counted, ...[gun, ...uses].filter(Boolean)].join(" with ");
}

function add(step) {
  const last = draft.steps.at(-1);
  if (last && /^(aim at|hold)/.test(step.words) && last.words === step.words && last.gun === step.gun) last.times++;
  else draft.steps.push(step);
}

function row(step, index) {
  const button = (name, text, ariaLabel, act, ariaPressed = null) =>
    element("button", { type: "button", className: "button", id: `build-${name}-${index}`, ariaLabel, ariaPressed, onclick: () => (act(), draw()) }, text);
  const toggles = (Number(builder().dataset.luck) ? step.offers : []).map((use) => {
    const on = step.uses.includes(use);
    const label = use === "luck" ? "Luck" : "Re-roll";
    const flip = () => (step.uses = step.offers.filter((each) => (each === use ? !on : step.uses.includes(each))));
    return button(use, label, `${label} for ${step.words}`, flip, String(on));
  });
  const remove = button("remove", "×", `Remove ${step.words}`, () => draft.steps.splice(index, 1));
  return element("li", {}, element("span", {}, written(step)), ...toggles, remove);
}

function draw() {
  if (!builder()) return;
  const { dataset } = builder();
  if (draft.for !== dataset.for) draft = { for: dataset.for, steps: [] };
  const { steps } = draft;
  const [ap, spent, focused] = [Number(dataset.ap), costOf(steps), builder().contains(document.activeElement) && document.activeElement.id];

  for (const button of builder().querySelectorAll("[data-words]")) {
    const more = costOf([...steps, stepFor(button)]);
    button.hidden = Boolean(button.dataset.needs) && !(button.dataset.needs in gun().dataset);
    button.disabled = more > ap || more === spent;
  }
  part("pips").replaceChildren(...Array.from({ length: Math.min(ap, 20) }, (_, n) => element("i", { className: n < spent ? "spent" : "" })));
  part("count").textContent = `${spent} of ${ap} AP`;
  part("steps").replaceChildren(...steps.map(row));
  part("text").value = steps.map(written).join(", ");
  part("post").disabled = !steps.length;
  if (focused) {
    const usable = [document.getElementById(focused), part("post"), part("place")].find((control) => control && !control.disabled);
    usable.focus({ preventScroll: true });
  }

  clearTimeout(previewTimer);
  previewing?.abort();
  if (steps.length) previewTimer = setTimeout(preview, PREVIEW_DELAY_MS, dataset.prefix + part("text").value);
  else part("odds").replaceChildren();
}

async function preview(text) {
  const { signal } = (previewing = new AbortController());
  const { url, csrf } = document.getElementById("game").dataset;
  const answer = document.createElement("template");
  try {
    const body = new URLSearchParams({ text, csrfmiddlewaretoken: csrf });
    answer.innerHTML = await (await fetch(`${url}preview/`, { method: "POST", body, signal, headers: { "HX-Request": "true" } })).text();
  } catch {
    if (signal.aborted) return; // Overtaken by another click. Offline, the old odds must go.
  }
  const refusal = answer.content.querySelector(".refused p");
  refusal?.classList.add("notice", "bad");
  part("odds")?.replaceChildren(refusal ?? answer.content.querySelector(".plan") ?? "");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#builder [data-words]");
  if (!button) return;
  add(stepFor(button));
  draw();
});
document.addEventListener("click", (event) => {
  const next = event.target.closest("[data-act-as]");
  if (!next) return;
  event.preventDefault();
  Object.assign(document.getElementById("act-as"), { value: next.dataset.actAs }).dispatchEvent(new Event("change", { bubbles: true }));
});
// Enter in the box of words adds the Shout, and does not post half-built orders.
document.addEventListener("keydown", (event) => {
  if (event.target.id !== "build-words" || event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  part("shout-button").click();
});
document.addEventListener("change", ({ target }) => target.matches("#builder select") && draw());
document.addEventListener("gndt:panel", draw);
draw();
