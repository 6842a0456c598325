// oidc-provider, a certified OpenID Connect provider, on loopback. Its argument is a redirect URI.
// Only the login page is ours, since the package's own loads fonts from the web.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const PEOPLE = {
  "id-1": { email: "Associate@firm.example", email_verified: true },
  "id-2": { email: "associate@firm.example", email_verified: false },
  "id-3": { email: "associate@firm.example", email_verified: true },
  "id-4": { email: "outsider@other.example", email_verified: true },
};
const LOGIN = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<form><label>Login<input name="login"></label><button>Continue</button></form>`;

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
// Another host name than the desk's, so that browsers treat it as another site.
const issuer = `http://localhost:${server.address().port}`;
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [{ client_id: "desk", client_secret: "the-client-secret", redirect_uris: [process.argv[2]] }],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...PEOPLE[sub] }) }),
  renderError: (context, problem) => { context.body = problem; },
});
const serve = provider.callback();

server.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (!pathname.startsWith("/interaction/")) return serve(request, response);
  const accountId = searchParams.get("login");
  if (accountId === null) return response.setHeader("Content-Type", "text/html").end(LOGIN);
  if (!(accountId in PEOPLE)) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: "desk" });
  grant.addOIDCScope("openid email");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
});
console.log(issuer);
