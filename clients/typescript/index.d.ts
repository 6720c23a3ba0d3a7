import type { Client, ClientOptions } from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type { components, operations, paths } from "./schema.js";

/** The type of each request and answer, as in `Schemas["Layout"]`. */
export type Schemas = components["schemas"];

export interface Options extends Omit<ClientOptions, "headers"> {
  /** Where newsrec is served, without `/api/v1`. */
  baseUrl: string;
  /** A server's key, or a reader's token. The widget's routes take theirs in the query. */
  key?: string;
  headers?: Record<string, string>;
}

/** Returns an openapi-fetch client that knows newsrec's routes. */
export function createClient(options: Options): Client<paths>;
