// Addresses are relative, so each carries the token that the page's own address starts with.

const GONE = "The review has stopped, so nothing more can be saved. Start it again, and open the new address.";

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(GONE);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function get(address, query = []) {
  return (await request(`${address}?${new URLSearchParams(query)}`)).json();
}

export async function post(address, content = {}) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(content) };
  const options = content instanceof Blob ? { body: content } : json;
  return (await request(address, { method: "POST", ...options })).json();
}
