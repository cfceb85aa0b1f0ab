// The joining form: counts the stat points that a new soldier has spent.
const budget = document.getElementById("budget");
const inputs = [...budget.form.querySelectorAll("input[type=number]")];
const points = Number(budget.dataset.points);

function count() {
  const left = points - inputs.reduce((sum, input) => sum + Number(input.value), 0);
  budget.textContent = left < 0 ? `${-left} over the budget of ${points} points.` : `${left} of ${points} points left to spend.`;
  budget.classList.toggle("bad", left < 0);
}

inputs.forEach((input) => Object.assign(input, { min: 0, max: budget.dataset.highest, oninput: count }));
count();
