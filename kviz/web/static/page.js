// Starts the player in a page of its own.

import { keepLink, linkedStep } from "./link.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

// The poster comes back only if this browser cannot run the player.
const poster = document.querySelector("img");
poster.hidden = true;

unpack(document.getElementById("story").textContent)
  .then((story) => {
    const player = new Player(1);
    player.element.classList.add("whole");
    document.querySelector("main").replaceChildren(player.element);
    player.load(story, linkedStep());
    keepLink(player);
    addEventListener("keydown", (event) => player.controls.key(event));
  })
  .finally(() => (poster.hidden = false));
