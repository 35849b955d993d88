// Links into folded cards, the search of the table of scripts, and the screenshots.

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

/** Whether the text holds every word that was typed into the search field. */
function matches(search, text) {
  return search.value.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

const scriptSearch = document.querySelector("#scripts input");
scriptSearch.addEventListener("input", () => {
  for (const row of document.querySelectorAll("#scripts tbody tr")) row.hidden = !matches(scriptSearch, row.textContent);
});

const lightbox = document.querySelector("dialog");
lightbox.addEventListener("click", () => lightbox.close());

/** The part of a screenshot that is not bare desktop, whose colour is that of the last pixel. */
function occupied(image) {
  const { naturalWidth: width, naturalHeight: height } = image;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer);
  const desktop = pixels.at(-1);
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (pixels[y * width + x] === desktop) continue;
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x + 1);
      bottom = y + 1;
    }
  }
  return right ? [left, top, right - left, bottom - top] : [0, 0, width, height];
}

/** Frames the application's windows, and scrolls to the step that stopped, once they are about to be seen. */
const firstSight = new IntersectionObserver(async (entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    firstSight.unobserve(target);
    if (target.matches(".timeline")) {
      target.scrollTop = target.scrollHeight;
      continue;
    }
    const image = new Image();
    image.src = document.querySelector(target.querySelector("use").getAttribute("href")).getAttribute("href");
    await image.decode();
    const [x, y, width, height] = occupied(image);
    target.setAttribute("viewBox", `${x - 8} ${y - 8} ${width + 16} ${height + 16}`);
  }
}, { rootMargin: "600px" });

for (const timeline of document.querySelectorAll(".timeline:has(.stopped)")) firstSight.observe(timeline);
for (const shot of document.querySelectorAll("figure svg")) {
  firstSight.observe(shot);
  shot.addEventListener("click", () => {
    lightbox.replaceChildren(shot.cloneNode(true));
    lightbox.showModal();
  });
}
