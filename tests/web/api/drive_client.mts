// Drives a site with the TypeScript client, and returns what it saw. test_clients.py runs it.
import { type Client, createClient, type Schemas } from "newsrec-client";

function answerOf<Data>(result: { data?: Data; error?: Schemas["Problem"] }): Data {
  if (result.data === undefined) throw new Error(result.error?.detail);
  return result.data;
}

export async function drive(baseUrl: string, key: string, reader: string, ids: string[]) {
  const server = createClient({ baseUrl, key });
  for (const [day, id] of ids.entries()) {
    const published_at = new Date(Date.now() - day * 86_400_000).toISOString();
    answerOf(
      await server.PUT("/api/v1/articles/{id}", {
        params: { path: { id } },
        body: { title: id, category: "city", access: "paywall", published_at },
      }),
    );
  }

  const path = { id: reader };
  const { token } = answerOf(await server.POST("/api/v1/readers/{id}/token", { params: { path } }));
  const own = createClient({ baseUrl, key: token });
  const layout = (modules: Schemas["ModuleRequest"][]) =>
    own.POST("/api/v1/readers/{id}/layout", {
      params: { path, query: { category: ["city", "sport"] } },
      body: { modules },
    });
  const modules: Schemas["ModuleRequest"][] = [
    { name: "top", list: "latest", limit: 1, access: ["paywall"] },
    { name: "more", limit: 5 },
  ];

  const before = answerOf(await layout(modules));
  const events = before.modules
    .flatMap((module) => module.items)
    .map(({ id, position }): Schemas["EventRequest"] => ({
      type: "impression",
      reader_id: reader,
      article_id: id,
      request_id: before.request_id,
      position,
    }));
  const recorded = answerOf(
    await own.POST("/api/v1/events", { body: [...events, { ...events[0], type: "read" }] }),
  );
  const after = answerOf(await layout(modules));

  const bad = await layout([{ name: "top" }, { name: "more", limit: 0 }]);
  const refused = await own.DELETE("/api/v1/readers/{id}", { params: { path } });
  const idsIn = (page: Schemas["Layout"]) =>
    page.modules.map((module) => module.items.map((item) => item.id).sort());
  return {
    before: idsIn(before),
    added: recorded.added,
    after: idsIn(after),
    faults: bad.error?.errors?.map((fault) => [fault.position, fault.field]),
    refusal: refused.error?.status,
  };
}

// This never runs. Compiling fails unless each marked line is an error.
export async function mistakes(client: Client, pick: Schemas["LayoutPick"]) {
  const params = { path: { id: "ann" } };
  // @ts-expect-error: no such field
  pick.headline;
  // @ts-expect-error: it may be null
  pick.summary.length;
  // @ts-expect-error: no such route
  await client.GET("/api/v1/readers/{id}/home", { params });
  // @ts-expect-error: no such option
  await client.GET("/api/v1/hot", { params: { query: { limit: 1, section: ["city"] } } });
  // @ts-expect-error: the path has an id
  await client.GET("/api/v1/articles/{id}");
  // @ts-expect-error: an article needs a title
  await client.PUT("/api/v1/articles/{id}", { params, body: { summary: "" } });
  await client.POST("/api/v1/readers/{id}/layout", {
    params,
    // @ts-expect-error: no such list
    body: { modules: [{ name: "top", list: "popular" }] },
  });
  await client.POST("/api/v1/readers/{id}/layout", {
    params,
    // @ts-expect-error: no such filter
    body: { modules: [{ name: "top", section: ["city"] }] },
  });
}
