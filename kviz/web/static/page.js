// Starts the player in a page of its own.

import { keepLink, linkedStep } from "./link.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

unpack(document.getElementById("story").textContent).then((story) => {
  const player = new Player(1);
  player.element.classList.add("whole");
  document.querySelector("main").replaceChildren(player.element);
  player.load(story, linkedStep());
  keepLink(player);
  addEventListener("keydown", (event) => player.controls.key(event));
});
