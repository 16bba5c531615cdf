// Numbers the lines of the console's query, since an error names its line.

const query = document.querySelector(".numbered textarea");
const numbers = Object.assign(document.createElement("pre"), { ariaHidden: "true" });
query.before(numbers);

function number() {
  numbers.textContent = query.value.split("\n").map((_, index) => index + 1).join("\n");
  numbers.scrollTop = query.scrollTop;
}

query.addEventListener("input", number);
query.addEventListener("scroll", number);
number();
