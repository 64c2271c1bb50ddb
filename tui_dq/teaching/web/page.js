"use strict";

const pages = [...document.querySelectorAll(".page")];
const byId = (id) => document.getElementById(id);
const NO_GUESS = -1;
let index = 0;
let isAsking = false;

const choices = () => [...pages[index].querySelectorAll(".choices button")];

// Shows the page's question if `guess` is null, and otherwise its answer.
function showGuess(guess) {
  const page = pages[index];
  const question = page.querySelector(".choices");
  isAsking = question !== null && guess === null;
  byId("next-label").textContent = isAsking ? "Show me" : index === pages.length - 1 ? "The end" : "Next";
  byId("next").disabled = !isAsking && index === pages.length - 1;
  byId("next").classList.toggle("quiet", isAsking);
  if (question === null) return;

  const right = Number(question.dataset.right);
  page.querySelector(".before").hidden = !isAsking;
  for (const part of page.querySelectorAll(".after")) part.hidden = isAsking;
  const verdict = guess === right ? "right" : guess === NO_GUESS ? "shown" : "wrong";
  for (const line of page.querySelectorAll(".verdict")) line.hidden = !line.classList.contains(verdict);
  choices().forEach((button, choice) => {
    button.disabled = !isAsking;
    button.className = isAsking ? "" : choice === right ? "right" : choice === guess ? "wrong" : "other";
  });
  if (!isAsking) {
    page.querySelector(".answer").focus({ preventScroll: true });
    page.querySelector(".answer").scrollIntoView({ block: "nearest" });
  }
}

function showPage(wanted) {
  index = Math.min(Math.max(wanted, 0), pages.length - 1);
  pages.forEach((page, each) => (page.hidden = each !== index));
  byId("number").textContent = document.querySelector("progress").value = index + 1;
  byId("back").disabled = index === 0;
  showGuess(null);
  document.querySelector("main").scrollTo(0, 0);
  const words = pages[index].querySelector(".words");
  words.scrollTo(0, 0);
  words.focus({ preventScroll: true }); // The up and down keys then scroll them.
}

function turnTo(wanted) {
  if (wanted < 0 || wanted >= pages.length) return;
  showPage(wanted);
  location.replace(`#${index + 1}`);
}

function followAddress() {
  const wanted = (parseInt(location.hash.slice(1), 10) || 1) - 1;
  if (wanted !== index || pages[index].hidden) showPage(wanted);
}

const next = () => (isAsking ? showGuess(NO_GUESS) : turnTo(index + 1));
const back = () => turnTo(index - 1);
const KEYS = { " ": next, Enter: next, ArrowRight: next, PageDown: next, b: back, ArrowLeft: back, PageUp: back };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || byId("glossary").open) return;
  if ([" ", "Enter"].includes(event.key) && event.target.closest("button")) return; // They press it.
  const choice = choices().find((button) => button.querySelector("b")?.textContent === event.key);
  if (event.key in KEYS) KEYS[event.key]();
  else if (choice) choice.click();
  else return;
  event.preventDefault();
});
// A button gets the focus only from the keyboard, so that space still goes on after a click.
addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});
addEventListener("hashchange", followAddress);

for (const question of document.querySelectorAll(".choices")) {
  [...question.children].forEach((button, choice) => button.addEventListener("click", () => showGuess(choice)));
}
byId("next").addEventListener("click", next);
byId("back").addEventListener("click", back);
byId("open-glossary").addEventListener("click", () => {
  byId("glossary").showModal();
  byId("terms").focus(); // The keys then scroll it.
});
byId("close-glossary").addEventListener("click", () => byId("glossary").close());
followAddress();
