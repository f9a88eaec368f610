import { Transfer } from "./transfer.js";

// Adds drag and drop, and a progress bar, to a form that also works without them.
export function enhanceUploadForm(form) {
  const status = form.querySelector("[data-status]");
  const progress = form.querySelector("progress");
  const cancel = form.querySelector("[data-cancel]");
  const button = form.querySelector("[type=submit]");

  const say = (text, isError = false) => {
    status.textContent = text;
    status.classList.toggle("error", isError);
  };
  const settle = (text) => {
    button.disabled = false;
    progress.hidden = cancel.hidden = true;
    say(text, true);
  };

  const send = async () => {
    if (button.disabled) return;
    const { cluster, file, pasted, csrfmiddlewaretoken } = form.elements;
    const files = [...file.files];
    if (pasted.value.trim()) files.push(new File([pasted.value], "pasted.log"));
    if (!files.length) return say("Choose at least one file, or paste a log.", true);
    const transfer = new Transfer(form.dataset.upload, csrfmiddlewaretoken.value, {
      onProgress(percent) {
        progress.value = percent;
        say(`Uploading… ${Math.floor(percent)}%`);
      },
      onWait: () => say("The connection was lost. The upload will go on from where it stopped."),
    });
    cancel.onclick = () => transfer.cancel();
    button.disabled = true;
    progress.hidden = cancel.hidden = false;
    say("Uploading…");
    try {
      location.assign(await transfer.send(cluster.value, files));
    } catch (error) {
      settle(error.name === "AbortError" ? "The upload was cancelled." : error.message);
    }
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  // On the whole page, since a file dropped beside the form would make the browser leave it.
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.remove("dragging");
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      say("Pack the folder first: tar czf bundle.tar.gz FOLDER", true);
      return;
    }
    form.elements.file.files = event.dataTransfer.files;
    send();
  });
  addEventListener("pageshow", () => settle(""));
}
