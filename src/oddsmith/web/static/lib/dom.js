// A view is a description of elements, and `render` makes the document match it. Elements stay in
// place where they can, so focus survives. Text always goes in as text, and never becomes markup.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/** `h("p.quiet", {id: "x"}, "words")`. A child that is false or null keeps an empty place. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const props = hasProps ? rest.shift() : {};
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: all || null }, children: rest.flat(Infinity) };
}

export function button(label, onclick, style = "", props = {}) {
  return h("button", { type: "button", class: style, onclick, ...props }, label);
}

export function render(parent, children) {
  children.forEach((child, at) => {
    const old = parent.childNodes[at];
    const node = nodeFor(child, old, parent);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function nodeFor(child, old, parent) {
  if (child instanceof Node) return child;
  if (!child?.tag) {
    const text = child || child === 0 ? String(child) : "";
    return old instanceof Text && old.data === text ? old : new Text(text);
  }
  const before = old && described.get(old);
  const isSame = before?.tag === child.tag && before.props.key === child.props.key;
  const space = child.tag === "svg" ? SVG : parent.namespaceURI;
  const element = isSame ? old : document.createElementNS(space, child.tag);
  render(element, child.children);
  setProps(element, child.props, isSame ? before.props : {});
  described.set(element, child);
  return element;
}

function setProps(element, { key, value, checked, ...props }, before) {
  for (const name of Object.keys({ ...before, ...props })) {
    const given = props[name];
    if (given === before[name] || ["key", "value", "checked"].includes(name)) continue;
    if (name.startsWith("on")) element[name] = given;
    else if (name.startsWith("aria-") && given != null) element.setAttribute(name, given);
    else if (given == null || given === false) element.removeAttribute(name);
    else element.setAttribute(name, given === true ? "" : given);
  }
  if (element instanceof HTMLOptionElement && value !== undefined)
    element.setAttribute("value", value);
  else if (value !== undefined && element.value !== value) element.value = value;
  if (checked !== undefined) element.checked = checked;
}
