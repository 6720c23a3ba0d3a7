import type * as openapi from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type { components, operations, paths } from "./schema.js";

/** The type of each request and answer, as in `Schemas["Layout"]`. */
export type Schemas = components["schemas"];

export interface Options extends Omit<openapi.ClientOptions, "headers"> {
  /** Where newsrec is served, without `/api/v1`. */
  baseUrl: string;
  /** A server's key, or a reader's token. The widget's routes take theirs in the query. */
  key?: string;
  headers?: Record<string, string>;
}

type Plain = openapi.Client<paths>;
type Init<Options> = {} extends Options ? [init?: Options] : [init: Options];

// openapi-fetch infers the type of a call's options, and so lets a misspelt optional field through.
type Method<Name extends "get" | "put" | "post" | "delete"> = <
  Path extends openapi.ClientPathsWithMethod<Plain, Name>,
  As extends openapi.ParseAs = "json",
>(
  path: Path,
  ...init: Init<openapi.FetchOptions<paths[Path][Name]> & { parseAs?: As }>
) => Promise<
  openapi.FetchResponse<NonNullable<paths[Path][Name]>, { parseAs: As }, `${string}/${string}`>
>;

export interface Client extends Pick<Plain, "use" | "eject"> {
  GET: Method<"get">;
  PUT: Method<"put">;
  POST: Method<"post">;
  DELETE: Method<"delete">;
}

/** Returns an openapi-fetch client that knows newsrec's routes. */
export function createClient(options: Options): Client;
