// Text enters the page only as text nodes, so nothing in a model can become markup.

/** @typedef {Node | string | false | null | undefined} Child what is neither is left out */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child | Child[]} [content]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, className, content) {
    const made = document.createElement(tag);
    made.className = className;
    for (const child of Array.isArray(content) ? content : [content]) {
        if (child) made.append(child);
    }
    return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svgElement(tag, attributes) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    return made;
}

/**
 * @param {string} className
 * @param {Child | Child[]} content
 * @param {string} title
 * @param {() => void} press
 */
function button(className, content, title, press) {
    const made = element("button", className, content);
    made.title = title;
    made.addEventListener("click", press);
    return made;
}

/**
 * @param {string} className
 * @param {string} title
 * @param {Child} content
 * @param {Child} [tools]
 */
function panel(className, title, content, tools) {
    return element("section", `panel ${className}`, [
        element("header", "", [element("h3", "", title), tools]),
        content,
    ]);
}

/**
 * A sentence in which backquotes enclose code.
 * @param {string} text
 * @returns {Child[]}
 */
function prose(text) {
    return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? element("code", "", part) : part));
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Scrolls one box, and not the page, as little as brings a part of it into view.
 * @param {Element} box
 * @param {Element} part
 */
function reveal(box, part) {
    const margin = 70;
    const outer = box.getBoundingClientRect();
    const inner = part.getBoundingClientRect();
    /** @type {(before: number, after: number) => number} */
    const shift = (before, after) => (before < 0 ? before : Math.min(before, Math.max(after, 0)));
    box.scrollTop += shift(inner.top - outer.top - margin, inner.bottom - outer.bottom + margin);
    if (inner.width < outer.width) {
        box.scrollLeft += shift(
            inner.left - outer.left - margin,
            inner.right - outer.right + margin
        );
    }
}
