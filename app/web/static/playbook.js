// A playbook's file is read as soon as it is chosen, unless the desk would refuse its size.

const LARGEST = 2 ** 20 - 4096;

document.querySelector("#import-playbook [type=file]")?.addEventListener("change", ({ target }) => {
  const large = target.files[0]?.size > LARGEST;
  target.setCustomValidity(large ? "This file is over 1 MB. Copy the playbook’s rows into a new one, without pictures." : "");
  if (target.files.length) target.form.requestSubmit(target.form.querySelector("button"));
});
