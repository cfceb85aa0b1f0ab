// The stats table: live rows, sorting, and opening a cell by pointer or keyboard.
const game = document.getElementById("game");
const table = () => document.querySelector("#table table");
const headings = () => [...table().tHead.rows[0].cells];
const isStat = (cell) => cell?.matches("#table td:not(.team, .holster)");
const collator = new Intl.Collator(undefined, { sensitivity: "base" });

function sort() {
  const descending = game.dataset.sort.startsWith("-");
  const column = headings().findIndex(({ dataset }) => dataset.field === game.dataset.sort.replace(/^-/, ""));
  headings().forEach((heading, index) => (heading.ariaSort = index !== column ? null : descending ? "descending" : "ascending"));
  if (column < 0) return;
  const text = (row) => (column ? row.cells[column] : row.cells[0].firstChild).textContent;
  const number = (row) => Number(text(row).replace("−", "-"));
  const compare = headings()[column].matches(".number") ? (a, b) => number(a) - number(b) : (a, b) => collator.compare(text(a), text(b));
  const body = table().tBodies[0];
  const sorted = [...body.rows].sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  if (sorted.some((row, index) => row !== body.rows[index])) body.append(...sorted);
}

function focusCell(cell) {
  if (!cell) return;
  if (isStat(cell)) cell.tabIndex = -1;
  (cell.querySelector("a") ?? cell).focus();
}

game.addEventListener("gndt:rows", ({ detail }) => {
  const focused = document.activeElement.closest("#table tbody :is(th, td)");
  const place = focused && [focused.parentElement.id, focused.cellIndex];
  if (detail.table) {
    const scroller = document.getElementById("table");
    scroller.dataset.weapons = detail.table.firstElementChild.dataset.weapons;
    table().replaceWith(detail.table.querySelector("table"));
  }
  for (const row of [...(detail.rows?.children ?? [])]) {
    const old = document.getElementById(row.id);
    if (row.hidden) old?.remove();
    else if (!old) table().tBodies[0].append(row);
    else {
      [...row.cells].forEach((cell, index) => isChanged(cell, old.cells[index]) && cell.classList.add("changed"));
      old.replaceWith(row);
    }
  }
  sort();
  if (place && document.activeElement === document.body) focusCell(document.getElementById(place[0])?.cells[place[1]]);
});

function isChanged(cell, old) {
  return cell.matches("td") && cell.textContent !== old?.textContent;
}

function open(cell) {
  const page = cell.parentElement.querySelector("th a").pathname;
  focusCell(cell);
  htmx.ajax("GET", `${page}?stat=${headings()[cell.cellIndex].dataset.field}`, "#dialog-body");
}

game.addEventListener("click", (event) => {
  const heading = event.target.closest("#table thead th[data-field]");
  const cell = event.target.closest("td");
  if (heading) {
    event.preventDefault();
    const highestFirst = heading.ariaSort ? heading.ariaSort === "ascending" : heading.matches(".number");
    game.dataset.sort = (highestFirst ? "-" : "") + heading.dataset.field;
    sort();
    game.dispatchEvent(new CustomEvent("gndt:sorted"));
  } else if (isStat(cell)) {
    open(cell);
  }
});

// Tab stops at each soldier's name, and the arrow keys go on from there.
game.addEventListener("keydown", (event) => {
  const cell = event.target.closest("#table tbody :is(th, td)");
  if (!cell || event.altKey || event.metaKey) return;
  const row = cell.parentElement;
  const next = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: isStat(cell.nextElementSibling) ? cell.nextElementSibling : null,
    ArrowUp: row.previousElementSibling?.cells[cell.cellIndex],
    ArrowDown: row.nextElementSibling?.cells[cell.cellIndex],
  };
  if (event.key in next) focusCell(next[event.key]);
  else if ((event.key === "Enter" || event.key === " ") && isStat(cell)) open(cell);
  else return;
  event.preventDefault();
});
