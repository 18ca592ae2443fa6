// What browser_test.cpp asks of an open report. The report itself has no script.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const distinct = (items) => [...new Set(items)].sort();
const texts = (selector) => all(selector).map((element) => element.textContent);
const excerpt = (element) => element.outerHTML.slice(0, 160);

const tagNames = () => distinct(all('*').map((element) => element.localName));
const attributeNames = () => distinct(all('*').flatMap((element) => element.getAttributeNames()));
const links = () => all('a').map((link) => link.getAttribute('href'));

// The red, green and blue of each image at its centre, and then at its corner.
const imageColours = () => Promise.all(all('.tile img, .colours img').map(async (image) => {
  await image.decode();
  const {naturalWidth: width, naturalHeight: height} = image;
  const canvas = new OffscreenCanvas(width, height).getContext('2d', {willReadFrequently: true});
  canvas.drawImage(image, 0, 0);
  const at = (x, y) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)];
  return [at(width >> 1, height >> 1), at(0, 0)];
}));

const isWellFormed = (svg) => {
  const parsed = new DOMParser().parseFromString(svg, 'image/svg+xml');
  return !parsed.querySelector('parsererror, script') && parsed.documentElement.localName === 'svg';
};

// Blocks whose content sticks out, and parts of a plot that leave its picture. On a screen, a wide
// table scrolls in its own box.
const overflowing = () => {
  const spills = all('html, body *:not(svg *)').filter((element) => {
    const {display, overflowX} = getComputedStyle(element);
    return display !== 'inline' && overflowX !== 'auto' &&
        element.scrollWidth > element.clientWidth + 1;
  });
  const strays = all('svg *').filter((element) => {
    const inner = element.getBoundingClientRect();
    const outer = element.closest('svg').getBoundingClientRect();
    return inner.width + inner.height > 0 &&
        (inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
         inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1);
  });
  return [...spills, ...strays].map(excerpt);
};

// Labels of a plot that touch another label, a curve or a bar.
const collisions = () => all('svg').flatMap((svg) => {
  const parts = all('text, polygon, rect, path[fill]', svg);
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return parts.filter((part, i) => part.localName === 'text' &&
      boxes.some((box, k) => k !== i && meet(boxes[i], box))).map(excerpt);
});
