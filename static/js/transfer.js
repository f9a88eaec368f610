// Sends files in chunks. It waits out a lost connection, and the same files chosen again go on from where they stopped.
const TEMPORARY = [502, 503, 504];
const LONGEST_WAIT_MS = 15_000;
const STALLED_MS = 600_000;

export class Transfer {
  #abort = new AbortController();
  #url = "";

  constructor(root, csrfToken, { onProgress, onWait }) {
    Object.assign(this, { root, csrfToken, onProgress, onWait });
  }

  // Resolves to the address of the page that will show the result.
  async send(cluster, files) {
    const key = `transfer ${JSON.stringify([cluster, files.map((file) => [file.name, file.size, file.lastModified])])}`;
    const state = (await this.#resume(localStorage.getItem(key))) ?? (await this.#begin(cluster, files));
    localStorage.setItem(key, state.id);
    this.#url = `${this.root}/${state.id}`;
    const total = sum(state.sizes);
    for (const [index, file] of files.entries()) {
      while (state.received[index] < file.size) {
        const offset = state.received[index];
        // Read first, or a file that has gone from the disk would look like a lost connection.
        const chunk = await file.slice(offset, offset + state.chunk_bytes).arrayBuffer();
        await this.#request("PUT", `${this.#url}/files/${index}?offset=${offset}`, chunk);
        state.received[index] += chunk.byteLength;
        this.onProgress((100 * sum(state.received)) / total);
      }
    }
    const { url } = await this.#request("POST", `${this.#url}/finish`);
    localStorage.removeItem(key);
    return url;
  }

  cancel() {
    this.#abort.abort();
    // If this fails, the server drops the files after a day.
    if (this.#url) fetch(this.#url, { method: "DELETE", headers: { "X-CSRFToken": this.csrfToken } }).catch(() => {});
  }

  #begin(cluster, files) {
    return this.#request("POST", this.root, JSON.stringify({ cluster, files: files.map(({ name, size }) => ({ name, size })) }));
  }

  async #resume(id) {
    try {
      return id && (await this.#request("GET", `${this.root}/${id}`));
    } catch (error) {
      if (error.cause === 404) return null;
      throw error;
    }
  }

  async #request(method, url, body) {
    const headers = { "X-CSRFToken": this.csrfToken };
    for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
      const signal = AbortSignal.any([this.#abort.signal, AbortSignal.timeout(STALLED_MS)]);
      const response = await fetch(url, { method, body, headers, signal }).catch(() => null);
      this.#abort.signal.throwIfAborted();
      if (response && !TEMPORARY.includes(response.status)) return answerOf(response);
      this.onWait();
      await this.#pause(wait);
    }
  }

  #pause(milliseconds) {
    return new Promise((resolve) => {
      setTimeout(resolve, milliseconds);
      this.#abort.signal.onabort = resolve;
    });
  }
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function answerOf(response) {
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const detail = answer?.detail?.[0]?.msg ?? answer?.detail;
  throw new Error(detail ?? `The server refused the upload (${response.status}).`, { cause: response.status });
}
