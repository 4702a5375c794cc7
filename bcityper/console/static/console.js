// Keeps the page in step with the session. The server renders each part, and escapes users' text.
"use strict";

const RETRY_MS = 1000;
const FAILURES_TO_WARN = 3;
const TRIAL_S = 1.5;

const { news: newsUrl, session: sessionUrl } = document.body.dataset;
const isSessionPage = document.getElementById("detail") !== null;
const title = document.title;
const shown = new Map();
const audio = new AudioContext();
let siren = null;

function show(id, html) {
  const element = document.getElementById(id);
  if (!element || shown.get(id) === html) return;
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.innerHTML = html;
  shown.set(id, html);
  if (focused) document.getElementById(focused)?.focus();
}

// Two alternating tones, made without a timer, which a hidden tab would slow down.
function startSiren() {
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 770 });
  const alternation = new OscillatorNode(audio, { type: "square", frequency: 1 });
  alternation.connect(new GainNode(audio, { gain: 110 })).connect(tone.frequency);
  tone.connect(audio.destination);
  for (const oscillator of [tone, alternation]) oscillator.start();
  return [tone, alternation];
}

function callForHelp(isCalling) {
  if (isCalling === (siren !== null)) return;
  siren?.forEach((oscillator) => oscillator.stop());
  siren = isCalling ? startSiren() : null;
  document.title = isCalling ? "HELP IS NEEDED" : title;
  // The alert covers the page. Its button is not focused, or a stray key would silence it.
  for (const covered of document.querySelectorAll(".skip, header, main")) covered.inert = isCalling;
}

async function follow() {
  for (let failures = 0; ; ) {
    try {
      const response = await fetch(newsUrl); // the server sets the pace
      if (!response.ok) throw new Error(response.statusText);
      const news = await response.json();
      if (isSessionPage && !news.running && !news.help) return location.replace(sessionUrl);
      for (const [id, html] of Object.entries(news.parts)) show(id, html);
      callForHelp(news.help);
      document.getElementById("muted").hidden = !news.running || audio.state === "running";
      failures = 0;
    } catch {
      failures += 1;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    document.getElementById("lost").hidden = failures < FAILURES_TO_WARN;
  }
}

// A browser lets a page make sound only once someone has used it.
for (const event of ["click", "keydown"]) document.addEventListener(event, () => audio.resume());

if (isSessionPage) {
  // Escape must stop the flashing whichever window has the keyboard.
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") fetch(sessionUrl, { method: "POST", body: new URLSearchParams({ wish: "stop" }) });
  });
  document.getElementById("try-siren").addEventListener("click", () => {
    for (const oscillator of startSiren()) oscillator.stop(audio.currentTime + TRIAL_S);
  });
}

// Starting a session or a replay takes a moment, which the button shows.
document.addEventListener("submit", ({ target, submitter }) => {
  if ("slow" in target.dataset) submitter?.classList.add("working");
});
window.addEventListener("pageshow", () => document.querySelector(".working")?.classList.remove("working"));

follow();
