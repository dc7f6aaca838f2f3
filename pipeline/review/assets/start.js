main(JSON.parse(document.getElementById("data").textContent), document.querySelector("main"));
