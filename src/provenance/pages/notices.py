"""How pages say that something is missing or was removed, in the major languages."""

from functools import lru_cache

from provenance.pages.phrases import any_of

_THING = (
    r"(?:page|file|article|post|story|content|site|website|blog|document|resource|item|entry|record|data ?set|data"
    r"|video|paper|preprint|publication|submission|project|repository|account|profile|thread|topic|listing|link|url"
    r"|question|work|deposit|model|space|app|tweet|note|paste|upload)s?"
)
_TAKEN_AWAY = r"(?:removed|deleted|withdrawn|disabled|taken down|unpublished|deaccessioned|deactivated|discontinued)"

_NOT_FOUND = (
    rf"not found|{_THING} (?:missing|unavailable|not available|gone)|(?:no such|missing|unknown|invalid) {_THING}\b",
    r"nothing (?:was )?(?:found|here|to see here)"
    r"|(?:can.?t|cannot|could ?n.?t|could not|was ?n.?t) (?:be )?(?:found|located)",
    r"(?:can.?t|cannot|could ?n.?t|could not|unable to|did ?n.?t|not able to) (?:find|seem to find|locate)",
    r"(?:does ?n.?t|does not|no longer|doesn.t seem to) exists?|no longer available"
    r"|(?:has been|was) (?:removed|deleted)",
    r"(?:page|looking for|requested) "
    r"(?:is(?:n.t| not) (?:here|there|available)|(?:may|might) have (?:been )?(?:re)?moved)",
    r"broken link|dead link|(?:you.re|you are|seem to be|looks like you.re) lost|dead end|mistyped the (?:address|url)",
    r"nicht (?:gefunden|(?:mehr )?vorhanden|finden)|existiert (?:leider )?nicht|gibt es (?:leider )?nicht",
    r"introuvable|non trouvée?|n.existe (?:pas|plus)|n.a pas (?:pu être|été) trouvée?|impossible de trouver",
    r"n[oã]o? (?:se ha |foi |ha sido )?encontrad[ao]|n[oã]o? existe|no (?:se (?:puede|pudo)|podemos|pudimos) encontrar",
    r"no se encontró|no se encuentra|no s.ha trobat|non (?:è stata )?trovat[ao]|non esiste|pagina inesistente",
    r"niet (?:worden )?gevonden|bestaat niet|nie (?:została )?(?:od|z)nalezion[ao]|nie istnieje|nenalezena?|neexistuje",
    r"не (?:найден[ао]?|існує|знайден[оа]|существует|е намерена|удалось найти)|нет такой страницы|nebola nájdená",
    r"hittades inte|kunde inte hittas|finns inte|ikke (?:funnet|fundet)|(?:findes|finnes) ikke|ei löy(?:dy|tynyt)",
    r"bulunamadı|nem található|nu (?:a fost găsită|există)|δεν βρέθηκε|nije pronađena|ne postoji",
    r"tidak (?:dapat )?(?:ditemukan|dijumpai)|không (?:tìm thấy|tồn tại)|ไม่พบ|नहीं मिल[ाी]",
    r"不存在|未找到|找不到|没有?找到|沒有找到|无法找到|無法找到|已被?[删刪]除|走[丢失]了?|页面丢失|[页頁]面不[见見]了?",
    r"見つかりません(?:でした)?|存在しません|찾을 수 없습니다|존재하지 않|غير موجودة?|لم يتم العثور|לא נמצא"
    r"|یافت نشد|پیدا نشد",
)
NOT_FOUND = any_of(
    *_NOT_FOUND,
    r"\b(?:error|erreur|fehler|errore|erro|fout|błąd|chyba|hata|ошибка|http)\W{1,3}404\b",
    r"^\W*404\b|(?m:^404$)|\b404\W{1,3}(?:error|page|fehler)|404 ?(?:错误|錯誤|エラー|页面)",
)
# What may stand beside such a phrase in a heading that says nothing else.
_FILLER = any_of(
    r"\b(?:404|410|http|error|o+ps|whoops|uh|oh|no|sorry|the|this|that|we|you|re|are|were|looking|for|requested"
    r"|it|is|was"
    rf"|has|been|{_THING}|fehler|die|diese|seite|wurde|konnte|werden|leider|erreur|la|cette|demandée|esta|a"
    r"|p[aá]gina|erro|errore|błąd|stron[ay]|ошибка|страница|сторінку|sidan|siden|sivua|sayfa|stránka|halaman|trang)\b",
    r"很?抱歉|对不起|您?你?要?(?:访问|查找|请求)的|该|此|页面|頁面|网页|網頁|文章|内容|错误",
    r"ページ[がは]|お探しの|指定された|페이지를|الصفحة|הדף|[\W_]",
)
# Each of these speaks of the page itself, so that an article about a removal does not match.
REMOVED = any_of(
    rf"\b(?:this|the requested) (?:\w+ )?{_THING} (?:\w+ ){{0,6}}?(?:has been|have been|was|were|is) "
    rf"(?:\w+ )?{_TAKEN_AWAY}",
    rf"\bthis (?:\w+ )?{_THING} (?:is|has) (?:no longer (?:available|online|accessible|public)|expired|unavailable)",
    rf"\b(?:has|have) {_TAKEN_AWAY} this {_THING}|access to this {_THING} has been {_TAKEN_AWAY}",
    rf"(?m:^[^\w\n]*+(?:the )?{_THING} (?:has been |was )?{_TAKEN_AWAY}(?: by (?:\w++ ?){{1,4}})?[^\w\n]*+$)"
    rf"|(?m:^[^\w\n]*+{_TAKEN_AWAY} {_THING}[^\w\n]*+$)",
    r"(?m:^[^\w\n]*+tombstone(?: page)?[^\w\n]*+$)|(?m:^\[(?:deleted|removed)\]$)"
    r"|\b(?:this|the) repository (?:for this project )?is empty",
    r"\bdiese[rs]? \w+ (?:wurde|ist) (?:\w+ ){0,3}(?:gelöscht|entfernt|zurückgezogen|nicht mehr verfügbar)",
    r"\bce(?:t|tte)? \w+ (?:a été (?:supprimé|retiré)|n.est plus disponible)",
    r"\best[ae] \w+ (?:ha sido|fue|foi) (?:eliminad|retirad|borrad|removid|excluíd|apagad)",
    r"\best[ae] \w+ (?:ya no está disponible|não está mais disponível)",
    r"\bquest[oa] \w+ (?:è stat[oa] (?:rimoss|eliminat|ritirat)|non è più disponibile)",
    r"\b(?:dit|deze) \w+ is (?:verwijderd|niet meer beschikbaar)|\b(?:ta|ten) \w+ zosta[łl]a? usunięt",
    r"(?:страница|статья|запись|публикация|материал|видео|пост|сторінку) (?:\w+ )?(?:удал[её]н|видалено)",
    r"(?:内容|內容|文章|帖子|页面|頁面|视频|影片|微博|账号|帳號|问题|回答|资源|文件).{0,12}(?:[删刪]除|移除|下架"
    r"|下线|屏蔽|注销|撤回|失效)",
    r"[内內]容.{0,8}(?:违规|違規).{0,4}[无無]法查看",
    r"(?:記事|ページ|投稿|動画|コンテンツ|アカウント).{0,16}(?:削除され|公開を?終了|非公開|掲載期間.{0,3}終了)",
    r"삭제된 (?:게시|페이지|글|기사)|(?:게시물|게시글|페이지|기사).{0,8}삭제되|تم حذف هذ[اه]|bu \w+ (?:silin|kaldırıl)",
    r"\bini (?:telah|sudah) dihapus|này đã bị (?:xóa|gỡ)",
)
# The headline of a page whose very subject is a withdrawal.
ABOUT_A_REMOVAL = any_of(r"retract|withdr[ae]w|remov|delet|discontinu|takedown|shut(?:ting)? down|撤[稿回]|删除|削除")
LONGEST_HEADING = 120


@lru_cache(maxsize=1024)  # a site's name and its short lines are on every page of it
def says_only_missing(heading: str) -> bool:
    """True of "404 – Page not found", and not of "Page not found: a history of link rot"."""
    if len(heading) > LONGEST_HEADING or not NOT_FOUND.search(heading):
        return False
    return not _FILLER.sub("", NOT_FOUND.sub(" ", heading))
