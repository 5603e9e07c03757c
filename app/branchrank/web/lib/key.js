// The API key. It lasts as long as the tab, and travels only in the Authorization header.

import { h } from "./dom.js";
import { field } from "./forms.js";

const ITEM = "branchrank-key";
const forget = document.querySelector("#forget-key");
let asking;

export const currentKey = () => sessionStorage.getItem(ITEM);

forget.hidden = !currentKey();
forget.addEventListener("click", () => {
  sessionStorage.removeItem(ITEM);
  location.reload();
});

/** Resolves to whether a key was entered. Requests that are refused together share one dialog. */
export function askForKey() {
  asking ??= new Promise(openDialog).finally(() => (asking = null));
  return asking;
}

function openDialog(resolve) {
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[ -~]*[!-~]\\s*",
    title: "A key has only ASCII characters.",
    autocomplete: "off",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(ITEM, input.value.trim());
    forget.hidden = false;
    dialog.close("entered");
  };
  const onclose = () => {
    dialog.remove();
    resolve(dialog.returnValue === "entered");
  };
  const dialog = h(
    "dialog.card",
    { "aria-labelledby": "key-title", onclose },
    h(
      "form.stack",
      { onsubmit },
      h("h2", { id: "key-title" }, "This server needs an API key"),
      h("p.muted", "Whoever runs it can give you one. It is kept until you close this tab."),
      currentKey() && h("p.bad", { role: "alert" }, "That key was refused. Check it for typos."),
      field("API key", input),
      h("div.row", h("button.primary", "Continue")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
