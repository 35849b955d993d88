// Collects the answers chosen in the page, and saves them as the file that `restring review` takes.

const questions = [...document.querySelectorAll("fieldset[data-question]")];
const saveBar = document.getElementById("save");

/** A question's reply; none while it is unanswered, or lacks the steps or the reason that its answer needs. */
function replyTo(question) {
  const chosen = question.querySelector("input:checked");
  const detail = chosen?.dataset.needs && question.querySelector(`[data-gives=${chosen.dataset.needs}]`);
  for (const field of question.querySelectorAll("[data-gives]")) {
    field.hidden = field !== detail;
    field.required = field === detail;
  }
  if (!chosen?.value || (detail && !detail.value.trim())) return [];
  const reply = { question: question.dataset.question, answer: chosen.value };
  if (chosen.dataset.needs === "reason") reply.reason = detail.value.trim();
  if (chosen.dataset.needs === "steps") {
    reply.steps = detail.value.split("\n").map((line) => line.trim()).filter(Boolean);
    reply.also_replaces = Number(question.querySelector(".also input").value);
  }
  return [reply];
}

function showProgress() {
  const replies = questions.flatMap(replyTo);
  saveBar.hidden = !questions.some((question) => question.querySelector("input:checked")?.value);
  saveBar.querySelector("output").textContent = `${replies.length} of ${questions.length} answered`;
}

function saveAnswers() {
  const unfinished = document.querySelector("[data-gives]:invalid, textarea:not([hidden]) + .also :invalid");
  if (unfinished) {
    unfinished.closest("details").open = true;
    unfinished.reportValidity();
    return;
  }
  const text = JSON.stringify(questions.flatMap(replyTo), null, 2) + "\n";
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "answers.json" }).click();
}

for (const question of questions) question.addEventListener("input", showProgress);
saveBar.querySelector("button").addEventListener("click", saveAnswers);
// A browser brings back the choices after a reload.
addEventListener("pageshow", showProgress);
