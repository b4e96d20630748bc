// Going back through the history keeps whatever was typed into the form that was refused.

const button = document.querySelector("[data-go-back]");
button.hidden = history.length < 2;
button.addEventListener("click", () => history.back());
