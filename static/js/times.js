// Shows every <time> in the reader's own zone, now and as more arrive.
document.documentElement.classList.add("scripted");

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dated = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function localise() {
  const today = new Date().toDateString();
  for (const element of document.querySelectorAll("time[datetime]:not([title])")) {
    const time = new Date(element.dateTime);
    const format = "exact" in element.dataset ? exact : time.toDateString() === today ? clock : dated;
    element.title = exact.format(time);
    element.textContent = format.format(time);
  }
}

localise();
new MutationObserver(localise).observe(document.body, { childList: true, subtree: true });
