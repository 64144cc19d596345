// Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The children of a <dl>, from [term, value, class?] rows. A row without a value is left out.
export function definitions(rows) {
  return rows
    .filter(([, value]) => value)
    .flatMap(([term, value, className = ""]) => [element("dt", {}, term), element("dd", { className }, value)]);
}

// For `update`, which then keeps it apart from its siblings.
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

// Like replaceChildren, but it touches only what differs, so that selections, focus and open folds last.
export function update(parent, children) {
  const spare = [...parent.childNodes];
  const wanted = children.map((child) => {
    const fresh = typeof child === "string" ? new Text(child) : child;
    const index = spare.findIndex((old) => old.nodeName === fresh.nodeName && old.dataset?.key === fresh.dataset?.key);
    return index < 0 ? fresh : madeLike(spare.splice(index, 1)[0], fresh);
  });
  for (const old of spare) old.remove();
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function madeLike(old, fresh) {
  for (const name of ["data", "className", "ariaLabel"]) {
    if (old[name] !== fresh[name]) old[name] = fresh[name];
  }
  update(old, [...fresh.childNodes]);
  return old;
}
