// Adds drag and drop, and a progress bar, to a form that also works without them.
export function enhanceUploadForm(form) {
  const status = form.querySelector("[data-status]");
  const progress = form.querySelector("progress");
  const button = form.querySelector("[type=submit]");

  const say = (text, isError = false) => {
    status.textContent = text;
    status.classList.toggle("error", isError);
  };
  const settle = (text) => {
    button.disabled = false;
    progress.hidden = true;
    say(text, true);
  };

  const send = () => {
    if (button.disabled) return;
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      progress.value = (100 * loaded) / total;
      say(loaded < total ? `Uploading… ${Math.floor(progress.value)}%` : "Storing…");
    };
    request.onload = () => {
      if (request.status === 202) location.assign(request.response.url);
      else settle(request.response?.detail ?? `The server refused the upload (${request.status} ${request.statusText}).`);
    };
    request.onerror = () => settle("The connection was lost before the upload was stored. Try again.");
    button.disabled = true;
    progress.hidden = false;
    say("Uploading…");
    request.send(new FormData(form));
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
