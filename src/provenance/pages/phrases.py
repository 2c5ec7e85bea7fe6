"""Stock phrases, in the languages that we know them in."""

import re


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.I)


WALL_WORDING = _any(
    r"(?:enabl|activ|aktiv|abilit|habilit|allow|accept|turn on|requir|need|without|support|włącz|включ)\w* .{0,40}"
    r"(?:javascript|cookie|\bjs\b)",
    r"(?:javascript|cookies?)\b.{0,50}(?:disabled|enabl|requir|turned off|activ|aktiv|abilit|habilit|erforderlich"
    r"|inschakel|有効|無効|активир|включ|отключ|활성)",
    r"(?:启用|开启|啟用|打开).{0,20}(?:javascript|cookie)",
    r"captcha|\bnot a (?:ro)?bot\b|\bare you (?:a )?(?:human|robot)|you(?: a|.)re (?:a )?(?:human|real person)",
    r"(?:check|verify|verifi)\w* .{0,20}(?:browser|connection|request|device)",
    r"(?:human|browser|bot) (?:verification|check)",
    r"security (?:check|verification)|unusual (?:traffic|activity)|automated (?:access|requests|traffic|queries)",
    r"(?:unsupported|outdated|update your|upgrade your|another|different|modern|supported) (?:web )?browser",
    r"browser .{0,30}(?:not supported|no longer supported|unsupported|out of date|outdated|too old)",
    r"access (?:\w+ ){0,5}(?:denied|blocked|restricted)|(?:request|you|ip) (?:\w+ ){0,3}(?:blocked|rejected|banned)",
    r"requested url was rejected|too many requests|rate limit|press (?:&|and) hold|ad ?blocker",
    r"(?:not |un)available in (?:your|most) \w*\s?(?:countr|region|location)",
    r"kein roboter|pas un robot|no (?:eres|soy) un robot|не робот|ein mensch|êtes (?:un )?humain|eres humano",
    r"人机验证|安全验证|验证码|访问过于频繁|访问受限|環境異常|环境异常|ロボットではありません",
)
SIGN_IN_WORDING = _any(
    r"(?:sign|log) ?in (?:\w+ ){0,4}to (?:continue|view|see|read|access)|subscribe to (?:continue|read)",
    r"(?:must|need to) (?:be )?(?:sign|log)(?:ged|ed)? ?in|(?:login|sign-in|authentication) (?:is )?required",
    r"before you continue|we value your privacy|accept all|请先?登录|(?:members|subscribers)[ -]only",
    r"(?m:^(?:sign[ -]?in|log ?in|anmelden|connexion|se connecter|iniciar sesión|accedi|войти|вход|登录|ログイン)\b)",
)
SIGN_IN_ADDRESS = _any(
    r"[?&](?:next|continue|return_?(?:to|ur[il])?|redirect_?(?:to|ur[il])?|destination|goto|service)=(?:https?|/|%2f)",
    r"//(?:consent|guce|login|signin|accounts?|auth|sso|idp)\.",
    r"/(?:log-?in|sign[-_]?in|sso|saml2?|oauth2?|authorize|authwall|consent|servicelogin|wp-login)(?:\.\w+)?(?:[/?]|$)",
)
# Words that most languages share, and that a gate uses more than an error page does.
GATE_WORDS = _any(
    r"cookie|javascript|captcha|robot|browser|navigateur|navegador|браузер|浏览器|ブラウザ|passwor|\bvpn\b|\bip\b"
)
PLACEHOLDER_WORDING = _any(
    r"(?:under|down for|scheduled|undergoing|performing(?: some)?) (?:\w+ )?maintenance|maintenance mode",
    r"temporarily (?:un|down|off|closed|not )|be (?:right )?back (?:soon|shortly)|try again (?:later|in a)",
    r"service unavailable|internal server error|bad gateway|database (?:connection|error)|high (?:demand|traffic|load)",
    r"welcome to nginx|apache2? .{0,20}(?:default|test) page|^it works!|account (?:has been )?suspended",
    r"wartungsarbeiten|en maintenance|en mantenimiento|in manutenzione|维护中|系统维护|メンテナンス|технические работы",
)

FOR_SALE = _any(
    r"\b(?:domain(?: name)?|[\w-]{1,63}\.[a-z]{2,12}) (?:is |may be |might be )?(?:available )?for (?:sale|purchase)",
    r"(?:buy|purchase|get|acquire) this domain|domain (?:name |registration )?(?:is |has )?(?:parked|expired)",
    r"parked (?:free|domain|by)|domain parking",
    r"domain (?:steht zum verkauf|kaufen)|diese domain .{0,30}(?:verkauf|kaufen)",
    r"domaine .{0,15}(?:à vendre|en vente)|dominio .{0,15}(?:en venta|a la venta|in vendita)",
    r"域名.{0,8}(?:出售|转让|到期|过期)|домен .{0,20}прода",
)
PARKING_LINKS = _any(r"related searches|sponsored listings|make an offer|inquire about this domain")

_NOT_FOUND = (
    r"not found|(?:page|file|article|post|content|site) (?:missing|unavailable|removed|deleted|gone)",
    r"(?:no such|missing|unknown) (?:page|file|article|post)|nothing (?:was )?(?:found|here)",
    r"(?:can.?t|cannot|could ?n.?t|could not|unable to|did ?n.?t) (?:be found|find|seem to find|locate)",
    r"(?:does ?n.?t|does not|no longer) exists?|no longer available|(?:has been|was) (?:removed|deleted)",
    r"(?:page|looking for) (?:is(?:n.t| not) (?:here|there)|(?:may|might) have been (?:re)?moved)|broken link",
    r"nicht gefunden|existiert nicht|introuvable|non trouvée?|n.existe (?:pas|plus)|n[oã]o? (?:se ha )?encontrad[ao]",
    r"no existe|non (?:è stata )?trovat[ao]|niet gevonden|nie (?:została )?znalezion[ao]|nie istnieje|nenalezena?",
    r"не найден[ао]?|не існує|не знайдено|не существует|hittades inte|kunde inte hittas|ikke (?:funnet|fundet)",
    r"ei löy(?:dy|tynyt)|bulunamadı|nem található|nu a fost găsită|δεν βρέθηκε|tidak ditemukan|không tìm thấy",
    r"不存在|未找到|找不到|已被?删除|見つかりません(?:でした)?|찾을 수 없습니다|غير موجودة?|לא נמצא|یافت نشد|ไม่พบ",
)
NOT_FOUND = _any(
    *_NOT_FOUND, r"\b(?:error|erreur|fehler|errore|erro|błąd|ошибка|http)\W{1,3}404\b", r"^\W*404\b|(?m:^404$)"
)
# What may stand beside such a phrase in a heading that says nothing else.
NOT_FOUND_FILLER = _any(
    r"\b(?:404|410|http|error|o+ps|whoops|uh|oh|sorry|the|this|that|we|you|re|are|were|looking|for|requested|it|is|was"
    r"|page|file|article|post|content|site|document|resource|url|item|project|fehler|die|seite|wurde|erreur|la|cette"
    r"|p[aá]gina|erro|errore|błąd|stron[ay]|ошибка|страница|сторінку|sidan|siden|sivua|sayfa|stránka|halaman|trang)\b",
    r"抱歉|对不起|您访问的|该|页面|頁面|网页|文章|ページ[がは]|お探しの|페이지를|الصفحة|הדף|[\W_]",
)
LOADING = _any(r"\b(?:loading|redirect\w*|please wait|one moment)\b|加载中|正在跳转")
REPOSITORY_ARCHIVED = re.compile(r"This repository (?:was|has been) archived by the owner")

LIST_OF_OTHER_PAGES = re.compile(
    r"(?:related(?: (?!work)\w+)?|recommended(?: \w+){0,2}|(?:most )?popular(?: \w+)?|most (?:read|viewed)"
    r"|trending(?: \w+)?|more (?:stories|articles|news|from .{1,40}|like this)"
    r"|(?:latest|recent) (?:posts|stories|articles)|leave a (?:reply|comment)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy)|read (?:next|more)|similar .{1,40}|(?:this article is )?cited by"
    r"|advertisement|sponsored|相关(?:文章|新闻|阅读|推荐)|热门\w{2}|推荐阅读)\W*",
    re.I,
)
# How a line begins that stands in an article and is no part of it.
INTERRUPTION = _any(
    r"(?:advertisement|sponsored|ad|广告)(?: ?[:：|–—]| - |$)|(?:read|see) (?:also|more):|related:",
    r"(?:sign up|subscribe) (?:for|to) |(?:story|article) continues (?:below|after)",
    r"(?:we|wir|nous|this \w*site|our \w*site|diese \w+|ce site) "
    r"(?:uses?|verwende[nt]|nutz\w+|utilis\w+) (?:des )?cookies",
)
EDITORIAL_WORDS = _any(r"\b(?:retract(?:ed|ion)|withdrawn|correction|erratum|expression of concern)\b|撤稿")
PICTURE_CREDIT = _any(
    r"©|\b(?:photo|foto|bild|image|credit|source|quelle)s?(?: by\b| ?:)|getty|shutterstock|图片来源|图源"
)
ABSTRACT = _any(r"(?:abstract|summary|zusammenfassung|résumé|resumen|resumo|аннотация|摘 ?要|要旨|초록)\W*")
