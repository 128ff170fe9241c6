// Lays the page out for paper. Charts are pictures of a fixed size and colour, so they are drawn again for it.

/** @param {boolean} isPrinting */
function layOut(isPrinting) {
  document.documentElement.classList.toggle('printing', isPrinting);
  for (const table of document.querySelectorAll('.table'))
    table.dispatchEvent(new Event(isPrinting ? 'unfold' : 'fold'));
  if (isPrinting) for (const more of document.querySelectorAll('main details')) more.setAttribute('open', '');
  dispatchEvent(new Event('repaint'));
}

addEventListener('beforeprint', () => layOut(true));
addEventListener('afterprint', () => layOut(false));
