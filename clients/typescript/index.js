import createFetchClient from "openapi-fetch";

export function createClient({ key, ...options }) {
  const headers = new Headers(options.headers);
  if (key) headers.set("Authorization", `Bearer ${key}`);
  return createFetchClient({ ...options, headers });
}
