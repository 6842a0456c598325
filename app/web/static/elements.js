// Finding and making elements.

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
