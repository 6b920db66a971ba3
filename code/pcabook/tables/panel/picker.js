// Sends a file to the kernel in pieces. Jupyter drops any message over 10 MB.
const PIECE_BYTES = 2_000_000;

/**
 * @typedef {object} Model
 * @property {(name: "limit") => number} get
 * @property {(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} send
 */

/** @param {Model} model @param {File} file */
async function send(model, file) {
  model.send({ name: file.name, size: file.size });
  if (file.size > model.get("limit")) return; // The kernel says why.
  try {
    for (let start = 0; start < file.size; start += PIECE_BYTES) {
      const piece = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
      model.send({}, undefined, [piece]);
    }
  } catch (error) {
    model.send({ error: String(error) });
  }
}

/** @param {{ model: Model, el: HTMLElement }} view */
function render({ model, el }) {
  const input = document.createElement("input");
  const button = document.createElement("button");
  Object.assign(input, { type: "file", hidden: true });
  button.className = "jupyter-widgets jupyter-button widget-button mod-primary";
  button.textContent = "Upload a file";
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    button.disabled = true;
    await send(model, file);
    button.disabled = false;
    input.value = ""; // so that a corrected file can be sent again
  });
  el.append(button, input);
}

export default { render };
