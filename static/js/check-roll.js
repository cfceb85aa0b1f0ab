// Recomputes an entry's dice from its seed and token, as docs/log-format.md specifies.
const section = document.getElementById("roll-check");

const sha256 = (text) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
const hex = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

async function* words(seed, token) {
  for (let block = 0; ; block++) {
    const view = new DataView(await sha256(`${seed}:${token}:${block}`));
    for (let offset = 0; offset < 32; offset += 4) yield view.getUint32(offset);
  }
}

async function draw(source, sides) {
  for (;;) {
    const { value } = await source.next();
    if (value < 2 ** 32 - (2 ** 32 % sides)) return (value % sides) + 1;
  }
}

async function verdict() {
  if (!crypto.subtle) {
    return ["", "Nothing was checked: browsers offer SHA-256 only over HTTPS or on localhost, and this site uses plain HTTP. Download the log from the History page and run “gndt verify” on it instead."];
  }
  const { seed, token, promise } = section.dataset;
  if (hex(await sha256(seed)) !== promise) return ["bad", "Failed: the seed is not the one that the previous entry promised."];
  const source = words(seed, token);
  const drawn = [];
  for (const roll of section.querySelectorAll("[data-sides]")) {
    for (const die of roll.querySelectorAll(".dice > *")) {
      drawn.push(await draw(source, Number(roll.dataset.sides)));
      if (String(drawn.at(-1)) !== die.textContent) {
        return ["bad", `Failed: die ${drawn.length} shows ${die.textContent}, but the seed gives ${drawn.at(-1)}.`];
      }
    }
  }
  const faces = drawn.slice(0, 30).join(", ") + (drawn.length > 30 ? " and the rest" : "");
  return ["good", `Checked in your browser: the seed is the one promised, and it gives ${faces}, as shown.`];
}

section?.querySelector("button").addEventListener("click", async () => {
  const [tone, textContent] = await verdict();
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent });
  section.querySelector("[role=status]").replaceChildren(notice);
});
