/** In the page: the labels that overlap each other, or that are cut off with no way to scroll to them. */
export function clashes() {
  const found = [];
  const name = (element) => `"${element.textContent.slice(0, 40)}"`;
  for (const scene of document.querySelectorAll("svg.scene")) {
    const frame = scene.getBoundingClientRect();
    const labels = [...scene.querySelectorAll("text")].map((text) => [text, text.getBoundingClientRect()]);
    for (const [index, [text, box]] of labels.entries()) {
      // A line's box is taller than its letters.
      const slack = box.height / 4;
      const meets = ([, other]) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > slack &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > slack;
      found.push(...labels.slice(0, index).filter(meets).map(([other]) => `${name(text)} overlaps ${name(other)}`));
      const margins = [box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom];
      // The graph is a window that pans.
      if (box.width && !scene.closest(".graph") && Math.min(...margins) < -slack) found.push(`${name(text)} leaves its picture`);
    }
  }
  for (const element of document.querySelectorAll(".frame :not(svg, svg *, .graph, .editor *, .visually-hidden)")) {
    const { overflowX, textOverflow } = getComputedStyle(element);
    const isCut = overflowX === "hidden" && element.clientWidth > 1 && element.scrollWidth > element.clientWidth + 1;
    // An ellipsis is deliberate, as long as a tooltip has the rest.
    if (isCut && !(textOverflow === "ellipsis" && element.closest("[title]"))) found.push(`${name(element)} is cut off`);
  }
  for (const field of document.querySelectorAll(".source-head .field")) {
    const text = field.selectedOptions?.[0].text ?? field.value;
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: getComputedStyle(field).font });
    if (pen.measureText(text).width > field.clientWidth) found.push(`"${text}" is cut off`);
  }
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  return found;
}
