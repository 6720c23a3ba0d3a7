// What the script's other files share. docs/widget.md describes the widget for publishers.

const warn = (error) => console.warn("newsrec:", error.message ?? error);
const isAnswer = (given) => typeof given === "boolean";
const inView = () => document.visibilityState === "visible";

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Undefined where the browser forbids storage, and null for a name that isn't stored.
function stored(name) {
  try {
    return localStorage.getItem(name);
  } catch {}
}

const store = (name, value) => stored(name) === undefined || localStorage.setItem(name, value);
const forget = (name) => stored(name) === undefined || localStorage.removeItem(name);
