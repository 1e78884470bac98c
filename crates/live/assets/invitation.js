// The short link by which an audience joins, and its QR code.

import { byId, element } from "./page.js";

/** @param {import("./captions.js").Captions} captions @returns {Promise<{url: string, localOnly: boolean}>} */
export async function showInvitation({ api, path }) {
  const invitation = await api.call(`${path}/invitation?${new URLSearchParams({ origin: location.origin })}`);
  byId("qr-code").src = `data:image/svg+xml,${encodeURIComponent(invitation.qrCode)}`;
  // Where it takes two rows, the code is the second.
  const parts = invitation.url.split(/(?=\/j\/)/).map((/** @type {string} */ part) => element("span", "", part));
  byId("link").replaceChildren(...parts);
  byId("link").setAttribute("href", invitation.url);
  byId("invitation").hidden = false;
  return invitation;
}
